import type { TestResult, TestRun } from '../../extractors/seam/test-run.js';
import { noCalls } from '../../extractors/shared/runner/calls.js';

export const HANG: TestResult = { outcome: 'error', seconds: 5, problem: { type: 'Hang', message: '' } };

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
