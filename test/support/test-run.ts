import type { TestResult, TestRun } from '../../extractors/seam/test-run.js';
import { noCalls } from '../../extractors/shared/runner/calls.js';

export const PASS: TestResult = { outcome: 'passed', seconds: 0 };
export const FAIL: TestResult = {
  outcome: 'failed',
  seconds: 0,
  problem: { type: 'Mismatch', message: '1 is not 2' },
};
export const SKIP: TestResult = { outcome: 'skipped', seconds: 0 };
export const HANG: TestResult = { outcome: 'error', seconds: 5, problem: { type: 'Hang', message: '' } };
/** The result of a file, for `uncollected`. */
export const UNLOADABLE: TestResult = {
  outcome: 'error',
  seconds: 0,
  problem: { type: 'Undefined', message: 'there is no discount' },
};

export function runOf(results: Record<string, TestResult>, changes: Partial<TestRun> = {}): TestRun {
  return {
    status: 'finished',
    collected: Object.keys(results),
    results: new Map(Object.entries(results)),
    uncollected: new Map(),
    calls: noCalls(),
    coverage: new Map(),
    log: '',
    seconds: 1,
    ...changes,
  };
}

export function timedOut(): TestRun {
  return runOf({}, { status: 'timed-out' });
}
