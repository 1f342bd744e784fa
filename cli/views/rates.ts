import type { Interval } from '../../evaluation/run/report.js';

export function percent(rate: number): string {
  return `${(rate * 100).toFixed(1)}%`;
}

export function rateWithin(rate: number | null, interval: Interval | null): string {
  if (rate === null || interval === null) return 'none';
  return `${percent(rate)} (${interval.map((end) => (end * 100).toFixed(1)).join(' to ')})`;
}
