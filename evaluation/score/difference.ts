import { mean } from 'simple-statistics';
import type { Interval } from '../run/report.js';
import { differenceInterval, tasksToSettle } from './interval.js';

/** A run's rate less the baseline's, over the tasks that both have. */
export interface Difference {
  difference: number;
  interval: Interval;
  /** True when the interval holds zero. */
  within_noise: boolean;
  /** About how many shared tasks, in all, would show a difference of this size. Null beyond noise, and in a tie. */
  tasks_to_settle: number | null;
}

/** Takes one difference for each task. */
export function differenceOf(differences: number[]): Difference | null {
  if (differences.length === 0) return null;
  const interval = differenceInterval(differences);
  const within_noise = interval[0] <= 0 && interval[1] >= 0;
  const tasks_to_settle = within_noise ? tasksToSettle(differences) : null;
  return { difference: mean(differences), interval, within_noise, tasks_to_settle };
}
