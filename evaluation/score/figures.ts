// How the terminal and the report word a run's figures. The page loads this file, so it imports no program.

import { dollars, duration, points } from '../../base/quantities.js';
import type { Difference } from './difference.js';
import type { Spending } from './spending.js';

type Spender = { name: string; spending: Spending };

const whole = (value: number): string => Math.round(value).toLocaleString('en-US');

export function describeDifference({
  difference,
  interval,
  within_noise,
  tasks_to_settle,
}: Difference): string {
  const size = `${points(difference)} points (${interval.map(points).join(' to ')})`;
  if (!within_noise) return `${size}: beyond noise`;
  return `${size}: within noise${tasks_to_settle ? `; about ${whole(tasks_to_settle)} tasks would settle it` : ''}`;
}

/** It has no rows where no run reports anything. */
export function spendingTable(runs: readonly Spender[]): { head: string[]; rows: string[][] } {
  const shown = (value: number | null, show: (value: number) => string): string =>
    value === null ? '–' : show(value);
  const isKnown = runs.some(({ spending }) => Object.values(spending.per_attempt).some(Boolean));
  return {
    head: ['Run', 'Cost', 'Per resolved', 'Per attempt', 'Tokens in', 'Tokens out', 'Time'],
    rows: (isKnown ? runs : []).map(
      ({ name, spending: { cost_usd, cost_per_resolved_usd, per_attempt } }) => [
        name,
        ...[cost_usd, cost_per_resolved_usd, per_attempt.cost_usd].map((cost) => shown(cost, dollars)),
        ...[per_attempt.input_tokens, per_attempt.output_tokens].map((tokens) => shown(tokens, whole)),
        shown(per_attempt.seconds, duration),
      ],
    ),
  };
}

export function spendingNotes(runs: readonly Spender[]): string[] {
  const partial = runs.filter(({ spending }) => spending.cost_usd !== null && spending.unpriced_attempts > 0);
  return [
    "Tokens and time are the agent's, for a mean attempt.",
    ...partial.map(
      ({ name, spending: { unpriced_attempts: count } }) =>
        `The costs of ${name} leave out ${count === 1 ? 'one attempt that reports' : `${whole(count)} attempts that report`} none.`,
    ),
  ];
}
