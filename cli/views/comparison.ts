import type { Comparison, Pairing } from '../../evaluation/compare.js';
import { describeDifference, spendingNotes, spendingTable } from '../../evaluation/score/figures.js';
import { columns, count, section, table } from '../terminal/layout.js';
import type { Paragraph } from '../terminal/print.js';
import { percent, scoreTable } from './rates.js';

export function describeComparison({ runs, settings, pairs }: Comparison): Paragraph[] {
  const differing = Object.entries(settings).map(([key, values]) => [key, ...values.map(showSetting)]);
  const { head, rows } = spendingTable(runs);
  return [
    scoreTable('Run', runs),
    rows.length > 0 && [table(head, rows), ...spendingNotes(runs)].join('\n'),
    table(['Setting', ...runs.map(({ name }) => name)], differing) || 'No recorded setting differs.',
    ...pairs.flatMap(describePair),
  ];
}

function describePair(pairing: Pairing): Paragraph[] {
  const { baseline, run, shared_tasks, resolved_rate, pass_rate, flipped } = pairing;
  if (!resolved_rate || !pass_rate) return [`${run} and ${baseline} share no graded task.`];
  const differences = columns([
    ['Resolved', describeDifference(resolved_rate)],
    ['Hidden tests passed', describeDifference(pass_rate)],
  ]);
  const flips = flipped.map((task) => [task.instance_id, percent(task.baseline), percent(task.run)]);
  return [
    section(`${run} against ${baseline}, on ${count(shared_tasks, 'shared task')}`, differences),
    table(['Flipped', baseline, run], flips),
  ];
}

function showSetting(value: unknown): string {
  if (value === null) return 'none';
  return typeof value === 'string' ? value : JSON.stringify(value);
}
