import { expect, test } from 'vitest';
import { inCase } from '../../../pipeline/statement/facts/causes.js';

test.for([
  ['load with bad header returns 400 resp', 'With bad header, `load` raises `ParseError`.'],
  ['load fails on a blank line', 'On a blank line, `load` raises `ParseError`.'],
  ['a blank line raises an error', 'A blank line raises `ParseError`.'],
  ['raise exception blank line', 'Blank line: `load` raises `ParseError`.'],
  ['a blank line should raise `ParseError`', 'A blank line raises `ParseError`.'],
  ['`load` rejects blank lines', '`load` rejects blank lines: it raises `ParseError`.'],
  ['with no header', 'With no header, `load` raises `ParseError`.'],
])('an error takes its condition from the test "%s"', ([text = '', sentence]) => {
  expect(inCase('`load` raises `ParseError`', { text, isSentence: false })).toBe(sentence);
});

test('a condition under which something else happens is not made that of the error', () => {
  const cause = { text: 'load without strict returns none', isSentence: false };
  expect(inCase('`load` raises `ParseError`', cause)).not.toMatch(/^Without/);
});
