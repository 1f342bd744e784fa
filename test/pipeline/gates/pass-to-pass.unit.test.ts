import { expect, test, vi } from 'vitest';
import { findBroken, judgePassToPass, runWorkspace } from '../../../pipeline/gates/pass-to-pass.js';
import type { GateSetup } from '../../../pipeline/gates/setup.js';
import { FAIL, HANG, PASS, runOf, timedOut, UNLOADABLE } from '../../support/test-run.js';

const listed = ['a::one', 'b::two'];

test('passes where every listed test passes, whatever the others do', () => {
  const run = runOf({ 'a::one': PASS, 'b::two': PASS, 'b::unlisted': FAIL });
  expect(judgePassToPass(listed, run)).toMatchObject({ status: 'passed', passed: 2 });
});

test('fails where a test fails', () => {
  expect(judgePassToPass(listed, runOf({ 'a::one': PASS, 'b::two': FAIL }))).toEqual({
    status: 'failed',
    summary: 'b::two: did not pass on the workspace (Mismatch: 1 is not 2)',
    tests: ['b::two'],
  });
});

test('fails where a file no longer loads, even one with no listed test', () => {
  const run = runOf({ 'a::one': PASS, 'b::two': PASS }, { uncollected: new Map([['c', UNLOADABLE]]) });
  expect(judgePassToPass(listed, run)).toEqual({
    status: 'failed',
    summary: 'c no longer loads (Undefined: there is no discount)',
  });
});

test('fails where the runner does not start', () => {
  expect(judgePassToPass(listed, runOf({}, { status: 'crashed', problem: UNLOADABLE.problem }))).toEqual({
    status: 'failed',
    summary: "the workspace's tests do not start (Undefined: there is no discount)",
  });
});

test('a run that timed out is inconclusive', () => {
  expect(judgePassToPass(listed, timedOut()).status).toBe('inconclusive');
});

test('a run that stopped at a hang fails, and blames no test that it did not reach', () => {
  const run = runOf({ passes: PASS, hangs: HANG }, { collected: ['passes', 'hangs', 'unreached'] });
  expect(findBroken([...run.collected, 'gone'], run)).toEqual(['hangs', 'gone']);
  expect(judgePassToPass(run.collected, run)).toMatchObject({ status: 'failed', tests: ['hangs'] });
  expect(judgePassToPass(['passes', 'unreached'], run).status).toBe('failed');
});

test('where a case is missing because other functions were not expanded, all are', async () => {
  const run = vi.fn(async (_, { onlyListed }) =>
    runOf({ 'a::one': PASS, ...(!onlyListed && { 'b::two': PASS }) }),
  );
  const setup = { tests: { run }, trees: { workspace: new Map() } } as unknown as GateSetup;
  expect(judgePassToPass(listed, await runWorkspace(setup, listed, [], true)).status).toBe('passed');
  await runWorkspace(setup, ['a::one'], [], true);
  expect(run.mock.calls.map(([, { onlyListed }]) => Boolean(onlyListed))).toEqual([true, false, true]);
});
