import type { Interval, NamedRates } from '../../evaluation/run/report.js';
import { table } from '../terminal/layout.js';

export function percent(rate: number): string {
  return `${(rate * 100).toFixed(1)}%`;
}

export function rateWithin(rate: number | null, interval: Interval | null): string {
  if (rate === null || interval === null) return 'none';
  return `${percent(rate)} (${interval.map((end) => (end * 100).toFixed(1)).join(' to ')})`;
}

export function scoreTable(heading: string, groups: readonly NamedRates[]): string {
  const rows = groups.map((group) => [
    group.name,
    group.tasks,
    rateWithin(group.resolved_rate, group.resolved_interval),
    rateWithin(group.pass_rate, group.pass_interval),
  ]);
  return table([heading, 'Tasks', 'Resolved (95% interval)', 'Hidden tests passed'], rows);
}
