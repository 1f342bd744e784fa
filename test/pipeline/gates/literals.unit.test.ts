import { expect, test } from 'vitest';
import { judgeLiterals } from '../../../pipeline/gates/literals.js';

test('passes where the statement gives every literal', () => {
  const literals = ['ten percent off', '404'];
  expect(judgeLiterals(literals, 'It says `"ten percent off"`, or gives 404.')).toMatchObject({
    status: 'passed',
    literals,
  });
});

test('fails with the literals that it omits', () => {
  expect(judgeLiterals(['404', 'ten percent off', 'sold out'], 'It gives 404, or ten percent.')).toEqual({
    status: 'failed',
    summary: 'the statement omits "ten percent off", which a test demands',
    missing: ['ten percent off', 'sold out'],
  });
});

test('a literal may be quoted and escaped in another way', () => {
  expect(judgeLiterals([`can't find "tea"\nagain`], String.raw`'can\'t find "tea"\nagain'`).status).toBe(
    'passed',
  );
});

test('a literal may not be in another case', () => {
  expect(judgeLiterals(['Sold out'], 'sold out').status).toBe('failed');
});
