import { mean, sum, variance } from 'simple-statistics';
import type { Interval } from '../run/report.js';

/** For 95% confidence. */
const Z = 1.959964;
/** For finding a true difference four times in five. */
const Z_POWER = 0.841621;

/**
 * Wilson's interval for the mean of scores from 0 to 1, one for each task. Attempts at one task are not
 * independent, so only tasks count. For scores between the two ends it errs on the wide side.
 */
export function meanInterval(scores: number[]): Interval {
  const [n, p] = [scores.length, mean(scores)];
  const centre = (p + Z ** 2 / (2 * n)) / (1 + Z ** 2 / n);
  const margin = (Z * Math.sqrt((p * (1 - p)) / n + Z ** 2 / (4 * n ** 2))) / (1 + Z ** 2 / n);
  return [p === 0 ? 0 : centre - margin, p === 1 ? 1 : centre + margin];
}

/**
 * Bonett and Price's interval for the mean of paired differences from -1 to 1. It adds one task that each
 * side wins: without them, a few tasks that all agree would give an interval of no width.
 */
export function differenceInterval(differences: readonly number[]): Interval {
  const padded = [...differences, -1, 1];
  const centre = mean(padded);
  const margin = (Z * Math.sqrt(sum(padded.map((value) => (value - centre) ** 2)))) / padded.length;
  return [Math.max(-1, centre - margin), Math.min(1, centre + margin)];
}

/**
 * How many tasks would most likely take the interval clear of zero, if the difference and its spread are as
 * measured. Two digits are all that this is good for. Null in a tie.
 */
export function tasksToSettle(differences: number[]): number | null {
  const difference = mean(differences);
  if (Math.abs(difference) < 1e-9) return null;
  const needed = ((Z + Z_POWER) ** 2 * variance([...differences, -1, 1])) / difference ** 2;
  const tasks = Math.max(Math.ceil(needed), differences.length + 1);
  const unit = 10 ** Math.max(0, String(tasks).length - 2);
  return Math.ceil(tasks / unit) * unit;
}
