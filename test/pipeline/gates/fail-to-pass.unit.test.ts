import { expect, test } from 'vitest';
import { judgeFailToPass } from '../../../pipeline/gates/fail-to-pass.js';
import { FAIL, PASS, runOf, timedOut, UNLOADABLE } from '../../support/test-run.js';

const lists = { failToPass: ['a::one', 'b::two'], hiddenPassToPass: ['a::old'], visiblePassToPass: [] };

test('passes where the tests fail, and counts those that fail with their file', () => {
  const run = runOf({ 'a::one': FAIL, 'a::old': PASS }, { uncollected: new Map([['b', UNLOADABLE]]) });
  expect(judgeFailToPass(lists, run)).toEqual({
    status: 'passed',
    summary: '2 tests fail without the feature, 1 of them when their file is loaded',
    failed: 2,
    failed_on_load: 1,
  });
});

test('fails where no test is listed as failing', () => {
  expect(judgeFailToPass({ ...lists, failToPass: [] }, runOf({ 'a::old': PASS }))).toEqual({
    status: 'failed',
    summary: 'every hidden test passes without the feature',
  });
});

test('fails where a test passes without the feature', () => {
  expect(judgeFailToPass(lists, runOf({ 'a::one': FAIL, 'b::two': PASS, 'a::old': PASS }))).toEqual({
    status: 'failed',
    summary: 'b::two: passed without the feature',
    tests: ['b::two'],
  });
});

test('fails where a test that should not need the feature does', () => {
  expect(judgeFailToPass(lists, runOf({ 'a::one': FAIL, 'b::two': FAIL, 'a::old': FAIL }))).toEqual({
    status: 'failed',
    summary: 'a::old: is listed as passing before, and did not (Mismatch: 1 is not 2)',
    tests: ['a::old'],
  });
});

test('a run that timed out is inconclusive', () => {
  expect(judgeFailToPass(lists, timedOut()).status).toBe('inconclusive');
});
