import { oncePer } from '../../base/once-per.js';
import { countFunctions, type TestId } from '../../dataset/schema/test-id.js';
import type { SuiteSize, TestRun } from '../../extractors/seam/test-run.js';

/** Counts, and not seconds, so that every machine makes the same tasks. */
export const LARGEST_SMALL_SUITE: SuiteSize = { functions: 1000, cases: 5000 };

export const sizeOf = oncePer<readonly TestId[], SuiteSize>((tests) => ({
  functions: countFunctions(tests),
  cases: tests.length,
}));

/**
 * A large suite is run whole only once. Each task lists a part of it, and shows that part to be stable. That loads
 * most files three times, so where loading is the cost, it pays only for very many tests.
 */
export function isLargeSuite({
  collected,
  isLoadBound,
}: Pick<TestRun, 'collected' | 'isLoadBound'>): boolean {
  const { functions, cases } = sizeOf(collected);
  return (!isLoadBound && functions > LARGEST_SMALL_SUITE.functions) || cases > LARGEST_SMALL_SUITE.cases;
}
