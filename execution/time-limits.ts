import type { BaselineRecord } from '../dataset/schema/repository.js';
import type { TimeLimits } from '../extractors/seam/test-run.js';

const FIRST_RUN_SECONDS = 3600;
const FIRST_TEST_SECONDS = 30;
const FIRST_HANG_SECONDS = 600;

/** Generous, because a busy machine must not change a verdict. */
const SLOWDOWN = 10;
/** For a cost that a test will probably not have to pay. */
const SHARED_SLOWDOWN = 3;
const LEAST_RUN_SECONDS = 60;
const LEAST_TEST_SECONDS = 5;

/** For a suite of which nothing is known yet. A test that hangs must leave time for the others. */
export function firstLimits(timeout: number | undefined): TimeLimits {
  if (timeout === undefined)
    return {
      runSeconds: FIRST_RUN_SECONDS,
      testSeconds: FIRST_TEST_SECONDS,
      hangSeconds: FIRST_HANG_SECONDS,
    };
  return { runSeconds: timeout, testSeconds: timeout / 2 };
}

/** One limit for all tests, which holds whatever they are called. */
export function derivedLimits(
  { seconds, slowest_test_seconds }: Pick<BaselineRecord, 'seconds' | 'slowest_test_seconds'>,
  timeout: number | undefined,
): TimeLimits {
  return {
    runSeconds: timeout ?? Math.max(LEAST_RUN_SECONDS, SLOWDOWN * seconds),
    testSeconds: Math.max(LEAST_TEST_SECONDS, SLOWDOWN * slowest_test_seconds),
  };
}

/** Gives each test a limit that follows its own time, where the baseline has the times. */
export function withOwnLimits(
  limits: TimeLimits,
  { test_times: times }: Pick<BaselineRecord, 'test_times'>,
): TimeLimits {
  if (!times) return limits;
  const limitFor = (seconds: number): number => Math.ceil(Math.max(LEAST_TEST_SECONDS, SLOWDOWN * seconds));
  const [callSeconds, fixtureSeconds] = [limitFor(times.call_seconds), limitFor(times.fixture_seconds)];
  // What only slow tests share was never seen to move, and can be as long as the slowest of them.
  const slowest = Object.values(times.slow).reduce((most, seconds) => Math.max(most, seconds), 0);
  const shared = Math.max(callSeconds, fixtureSeconds, Math.ceil(SHARED_SLOWDOWN * slowest));
  const slow = Object.entries(times.slow).map(([test, seconds]) => [
    test,
    Math.max(limitFor(seconds), shared),
  ]);
  return { ...limits, own: { callSeconds, fixtureSeconds, slow: Object.fromEntries(slow) } };
}
