import { expect, test } from 'vitest';
import { judgeGold } from '../../../pipeline/gates/gold.js';
import { FAIL, PASS, runOf, SKIP, timedOut, UNLOADABLE } from '../../support/test-run.js';

const listed = ['a::one', 'b::two'];
const green = runOf({ 'a::one': PASS, 'b::two': PASS });

test('passes where the patches restore the source and every test passes', () => {
  expect(judgeGold(listed, green, [])).toMatchObject({ status: 'passed', passed: 2 });
});

test('fails where the patches do not restore a file, however the run went', () => {
  for (const run of [green, timedOut()]) {
    expect(judgeGold(listed, run, ['src/a.toy'])).toEqual({
      status: 'failed',
      summary: 'the patches do not restore src/a.toy',
      files: ['src/a.toy'],
    });
  }
});

test.each([
  ['fails', runOf({ 'a::one': PASS, 'b::two': FAIL }), ' (Mismatch: 1 is not 2)'],
  ['is skipped', runOf({ 'a::one': PASS, 'b::two': SKIP }), ''],
  ['is not reported', runOf({ 'a::one': PASS }), ''],
  [
    'cannot be loaded',
    runOf({ 'a::one': PASS }, { uncollected: new Map([['b', UNLOADABLE]]) }),
    ' (Undefined: there is no discount)',
  ],
])('fails where a test %s', (_, run, why) => {
  expect(judgeGold(listed, run, [])).toEqual({
    status: 'failed',
    summary: `b::two: did not pass with the gold patch${why}`,
    tests: ['b::two'],
  });
});

test('the evidence counts every failure, and lists twenty', () => {
  const many = Array.from({ length: 30 }, (_, index) => `a::test${index}`);
  expect(judgeGold(many, runOf({}), [])).toMatchObject({
    summary: expect.stringContaining('a::test0 and 29 more'),
    tests: many.slice(0, 20),
  });
});

test('a run that timed out is inconclusive', () => {
  expect(judgeGold(listed, timedOut(), []).status).toBe('inconclusive');
});
