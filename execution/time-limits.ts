import type { BaselineRecord } from '../dataset/schema/repository.js';
import type { TimeLimits } from '../extractors/seam/test-run.js';

const FIRST_LIMITS: TimeLimits = { runSeconds: 3600, testSeconds: 30, hangSeconds: 600 };

/** Generous, because a busy machine must not change a verdict. */
const SLOWDOWN = 10;
/** Lower, for set-up that slow tests share, since a test seldom has to run it itself. */
const SHARED_SLOWDOWN = 3;
const LEAST_RUN_SECONDS = 60;
const LEAST_TEST_SECONDS = 5;

/** For a suite of which nothing is known yet. A test that hangs must leave time for the others. */
export function firstLimits(timeout: number | undefined): TimeLimits {
  return timeout === undefined ? FIRST_LIMITS : { runSeconds: timeout, testSeconds: timeout / 2 };
}

/** One limit for all tests, so it also holds for tests whose ids are not in the baseline. */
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
  // Set-up that only slow tests share may fall to any of them, and can take as long as the slowest.
  const slowest = Object.values(times.slow).reduce((most, seconds) => Math.max(most, seconds), 0);
  const shared = Math.max(callSeconds, fixtureSeconds, Math.ceil(SHARED_SLOWDOWN * slowest));
  const ownLimit = (seconds: number): number => Math.max(limitFor(seconds), shared);
  const slow = Object.entries(times.slow).map(([test, seconds]) => [test, ownLimit(seconds)]);
  return { ...limits, own: { callSeconds, fixtureSeconds, slow: Object.fromEntries(slow) } };
}
