import { sum } from './collections.js';

const SPIN_MICROSECONDS = 50_000;
/** A lower slowdown is noise, which the limits allow for. */
const LEAST_SLOWDOWN = 2;
const MOST_SLOWDOWN = 10;

/** How many times longer a computation takes now than on an idle core. Unlike the load average, this sees quotas and priorities. */
export function measureSlowdown(): number {
  const [started, before] = [performance.now(), process.cpuUsage()];
  const used = (): number => sum(Object.values(process.cpuUsage(before)));
  while (used() < SPIN_MICROSECONDS);
  const slowdown = (1000 * (performance.now() - started)) / SPIN_MICROSECONDS;
  return slowdown < LEAST_SLOWDOWN ? 1 : Math.min(Math.ceil(slowdown), MOST_SLOWDOWN);
}
