import type { BaselineRecord } from '../../dataset/repository.js';
import type { TimeLimits } from '../../extractors/test-run.js';

const FIRST_RUN_SECONDS = 3600;
const FIRST_TEST_SECONDS = 30;

/** Generous, because a busy machine must not change a verdict. */
const SLOWDOWN = 10;
const LEAST_RUN_SECONDS = 60;
const LEAST_TEST_SECONDS = 5;

/** For a suite of which nothing is known yet. A test that hangs must leave time for the others. */
export function firstLimits(timeout: number | undefined): TimeLimits {
  if (timeout === undefined) return { runSeconds: FIRST_RUN_SECONDS, testSeconds: FIRST_TEST_SECONDS };
  return { runSeconds: timeout, testSeconds: timeout / 2 };
}

export function derivedLimits(
  { seconds, slowest_test_seconds }: Pick<BaselineRecord, 'seconds' | 'slowest_test_seconds'>,
  timeout: number | undefined,
): TimeLimits {
  return {
    runSeconds: timeout ?? Math.max(LEAST_RUN_SECONDS, SLOWDOWN * seconds),
    testSeconds: Math.max(LEAST_TEST_SECONDS, SLOWDOWN * slowest_test_seconds),
  };
}
