import { expect, test } from 'vitest';
import { aimOf } from '../../../pipeline/statement/facts/aim.js';
import { saidOf } from '../../../pipeline/statement/facts/grammar.js';

test.for([
  ['Find the payments.', 'It should find the payments.'],
  ['Returns the total', 'It returns the total.'],
  ['Applies a discount.', 'It applies a discount.'],
  ['An expense that is repeated.', 'It is an expense that is repeated.'],
  ['Assumes the file exists.', 'It assumes the file exists.'],
  ['Process the order.', 'It should process the order.'],
  ['Polish the lens.', 'It should polish the lens.'],
  ['Same as `Till.sell`, but for free.', 'It is the same as `Till.sell`, but for free.'],
  ['Similar to `sell` but slower', 'It is similar to `sell` but slower.'],
  ['Like `sell`, this takes an item.', undefined],
  ['Whether the till is open.', undefined],
  ['List of names.', undefined],
  ['Does the till have a drawer?', undefined],
  ['Filter used for dates.', 'It is a filter used for dates.'],
  ['Wait strategy that backs off.', 'It is a wait strategy that backs off.'],
  ['Abstract base class for shops.', 'It is an abstract base class for shops.'],
  ['Create a class for each shop.', 'It should create a class for each shop.'],
  ['Filter for the open orders.', undefined],
  ['The result is sorted.', undefined],
  ['The returned value has two parts.', undefined],
  ['The Info class contains static methods.', undefined],
  ['The coin type allows a value to be checked.', undefined],
  ['A list of sets.', 'It is a list of sets.'],
  ['Money that changes hands.', undefined],
  ['A TillRoll records each sale.', undefined],
])('the summary %j as a sentence', ([summary = '', sentence]) => {
  expect(saidOf('It', summary)).toBe(sentence);
});

test.for([
  ['Add a way to split bills by weight (#412)', 'add a way to split bills by weight'],
  ['feat(cli): allow postponing a task, closes #7', 'allow postponing a task'],
  ['Added support for yearly bills.', 'add support for yearly bills'],
  ['Fix a typo', undefined],
  ['Move splitting into its own module', undefined],
  ['Add the patch from https://example.com/1', undefined],
  ['Add weights as in 3fa9c1d2', undefined],
  ['Add weights, thanks to @ada', undefined],
  ['Weights', undefined],
])('the aim of the commit %j', ([subject = '', aim]) => {
  expect(aimOf(subject)).toBe(aim);
});
