import { sum } from '../../../base/collections.js';
import { isHang, type TestRun, type TimeLimits } from '../../seam/test-run.js';

/** In a suite that is full of hangs, the next long test is probably one too. */
const SHORTER_WAITS = [
  { afterHangs: 10, seconds: 5 },
  { afterHangs: 3, seconds: 10 },
];

/** The limits for the rest of a run, or none if its hangs have used up their time. */
export function limitsAfter(
  run: Pick<TestRun, 'results' | 'uncollected'>,
  limits: TimeLimits,
): TimeLimits | undefined {
  if (limits.hangSeconds === undefined) return limits;
  const hangs = [...run.results.values(), ...run.uncollected.values()].filter(isHang);
  if (sum(hangs.map(({ seconds }) => seconds)) > limits.hangSeconds) return undefined;
  const wait = SHORTER_WAITS.find(({ afterHangs }) => hangs.length >= afterHangs);
  if (!wait) return limits;
  // Each new process sets the shared fixtures up again, so they keep their time.
  const callSeconds = Math.min(wait.seconds, limits.testSeconds);
  return { ...limits, own: { callSeconds, fixtureSeconds: limits.testSeconds, slow: {} } };
}
