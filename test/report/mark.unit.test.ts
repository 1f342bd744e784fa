import { expect, test } from 'vitest';
import type { Result } from '../../evaluation/run/result.js';
import { type Action, stateOf } from '../../report/page/marks/mark.js';
import { describeOutcome } from '../../report/runs.js';

test.each([
  ['a new mark', 'accept', '', ['reset'], null, 1, 'pending'],
  ['one that was recorded', 'accept', '', ['reset', 'accept'], 'accept', 2, 'settled'],
  ['a new reason', 'reject', 'slow', ['reject'], 'reject', 1, 'pending'],
  ['one that a later decision overtook', 'accept', '', ['reset'], 'reject', 2, 'overtaken'],
  ['one that was undone at once', 'reset', 'a note', ['reset'], null, 1, 'settled'],
  ['one that was undone after its command was shown', 'reset', '', ['reset', 'accept'], null, 1, 'pending'],
  ['a change to one that was recorded', 'reject', '', ['reset', 'accept'], 'accept', 2, 'pending'],
  ["an earlier report's", 'accept', '', [], 'reject', 2, 'pending'],
] as const)('%s', (_, action, why, known, recorded, now, state) => {
  const decision = recorded && { decision: recorded, why: 'vague', entry: '' };
  expect(stateOf({ action, why, known: [...known] as Action[], curated: 1 }, { decision }, now)).toBe(state);
});

function result(status: string, passed: number, failed: number, broken = 0): Result {
  const fail_to_pass = { passed: Array(passed).fill('t'), failed: Array(failed).fill('t') };
  return { status, fail_to_pass, pass_to_pass: { failed: Array(broken).fill('t') } } as Result;
}

test.each([
  [[result('unresolved', 2, 0, 1)], 'unresolved: broke other tests'],
  [[result('unresolved', 999, 1)], 'unresolved: 99% of tests'],
  [[result('not-applied', 0, 2)], 'not-applied'],
  [[result('error', 0, 0)], 'error'],
  [[result('error', 0, 0), result('resolved', 2, 0), result('timeout', 0, 2)], '1 of 2 resolved'],
  [[], null],
])('outcome %#', (results, words) => {
  expect(describeOutcome(results)).toBe(words);
});
