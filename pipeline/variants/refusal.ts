import { describeProblem, resultOf } from '../../extractors/seam/test-run.js';
import type { RefusalReason } from '../select/refusal.js';
import type { Counterparts } from './counterparts.js';

/** Why a task has no variant. docs/variants.md explains each. */
export interface NoVariant {
  status: 'refused';
  reason: 'no-twist' | 'no-disguise' | 'recall' | RefusalReason;
  detail: string;
}

export function noVariant(reason: NoVariant['reason'], detail: string): NoVariant {
  return { status: 'refused', reason, detail };
}

export function describeBroken({ run, ids, broken: [first = '', ...others] }: Counterparts): string {
  const problem =
    resultOf(run, ids.get(first) ?? first)?.problem ??
    run.problem ??
    [...run.uncollected.values()][0]?.problem;
  return `${first}${others.length > 0 ? ` and ${others.length} more` : ''} (${describeProblem(problem)})`;
}
