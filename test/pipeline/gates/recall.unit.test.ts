import { expect, test } from 'vitest';
import type { TestRun } from '../../../extractors/seam/test-run.js';
import { judgeRecall } from '../../../pipeline/gates/recall.js';
import { FAIL, PASS, runOf, SKIP, timedOut, UNLOADABLE } from '../../support/test-run.js';

const tests = ['a::one', 'a::two'];
const passing = runOf({ 'a::one': PASS, 'a::two': PASS });
const failing = runOf({ 'a::one': PASS, 'a::two': FAIL });

const judge = (twisted: TestRun, control: TestRun) =>
  judgeRecall({ twisted: { tests, run: twisted }, control: { tests, run: control } });

test('passes where only the twists make the original solution fail', () => {
  expect(judge(failing, passing)).toMatchObject({ status: 'passed', failed: 1, tests: ['a::two'] });
});

test('fails where the original solution passes', () => {
  expect(judge(passing, passing).status).toBe('failed');
});

test('fails where the new names alone break the original solution', () => {
  expect(judge(failing, failing)).toMatchObject({
    status: 'failed',
    summary: expect.stringContaining('new names alone'),
  });
});

test('fails without a control', () => {
  const runs = { twisted: { tests, run: failing }, control: { tests: [], run: runOf({}) } };
  expect(judgeRecall(runs).status).toBe('failed');
});

test.each([
  ['is skipped', runOf({ 'a::one': PASS, 'a::two': SKIP })],
  ['cannot be loaded', runOf({}, { uncollected: new Map([['a', UNLOADABLE]]) })],
])('a test that %s has observed no twist', (_, run) => {
  expect(judge(run, passing).status).toBe('failed');
});

test('a run that timed out is inconclusive', () => {
  expect(judge(timedOut(), passing).status).toBe('inconclusive');
});
