import { mean, sum } from 'simple-statistics';
import type { Interval } from '../run/report.js';

/** For 95% confidence. */
const Z = 1.959964;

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
