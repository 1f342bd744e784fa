import type { Comparison, Difference, Pairing } from '../../evaluation/compare.js';
import { columns, count, section, table } from '../terminal/layout.js';
import type { Paragraph } from '../terminal/print.js';
import { percent, scoreTable } from './rates.js';

export function describeComparison({ runs, settings, pairs }: Comparison): Paragraph[] {
  const differing = Object.entries(settings).map(([key, values]) => [key, ...values.map(showSetting)]);
  return [
    scoreTable('Run', runs),
    table(['Setting', ...runs.map(({ name }) => name)], differing) || 'No recorded setting differs.',
    ...pairs.flatMap(describePair),
  ];
}

function describePair(pairing: Pairing): Paragraph[] {
  const { baseline, run, shared_tasks, resolved_rate, pass_rate, flipped } = pairing;
  if (!resolved_rate || !pass_rate) return [`${run} and ${baseline} share no graded task.`];
  const differences = columns([
    ['Resolved', showDifference(resolved_rate)],
    ['Hidden tests passed', showDifference(pass_rate)],
  ]);
  const flips = flipped.map((task) => [task.instance_id, percent(task.baseline), percent(task.run)]);
  return [
    section(`${run} against ${baseline}, on ${count(shared_tasks, 'shared task')}`, differences),
    table(['Flipped', baseline, run], flips),
  ];
}

function showDifference({ difference, interval, within_noise }: Difference): string {
  const points = (value: number): string => `${value > 0 ? '+' : ''}${(value * 100).toFixed(1)}`;
  return `${points(difference)} points (${interval.map(points).join(' to ')}): ${within_noise ? 'within noise' : 'beyond noise'}`;
}

function showSetting(value: unknown): string {
  if (value === null) return 'none';
  return typeof value === 'string' ? value : JSON.stringify(value);
}
