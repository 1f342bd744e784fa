import { compareText } from '../../base/collections.js';
import type { TaskSummary } from './summary.js';

// The command line and the report's table sort and filter alike. Both load this, so it imports next to nothing.

export const STRATA = ['S1', 'S2', 'S3', 'S4'] as const;
export const DECISION_STATUSES = ['accepted', 'rejected', 'undecided'] as const;

export type DecisionStatus = (typeof DECISION_STATUSES)[number];
export type SortValue = string | number | null;

export interface TaskQuery {
  minLines?: number;
  maxLines?: number;
  minStrength?: number;
  maxStrength?: number;
  stratum?: readonly string[];
  /** Tasks with one of these flags. `any` matches every flagged task, and `none` every other. */
  flag?: readonly string[];
  decision?: DecisionStatus;
  /** Tasks of which most lines were written on or after this day, as YYYY-MM-DD. */
  since?: string;
}

export function decisionStatus({ decision }: Pick<TaskSummary, 'decision'>): DecisionStatus {
  return decision ? `${decision.decision}ed` : 'undecided';
}

export const SORT_KEYS = {
  id: ({ id }) => id,
  size: ({ size }) => size.lines,
  files: ({ size }) => size.files,
  tests: ({ tests }) => tests.fail_to_pass,
  strength: ({ strength }) => strength,
  stratum: ({ stratum }) => stratum,
  flag: ({ flags }) => flags.join() || null,
  decision: decisionStatus,
  written: ({ written }) => written?.median ?? null,
  resolved: ({ calibration }) => calibration && calibration.resolved / calibration.attempts,
} satisfies Record<string, (task: TaskSummary) => SortValue>;

export function matches(task: TaskSummary, query: TaskQuery): boolean {
  const hasFlag = (flag: string): boolean =>
    task.flags.includes(flag) || flag === (task.flags.length > 0 ? 'any' : 'none');
  return (
    isWithin(task.size.lines, query.minLines, query.maxLines) &&
    isWithin(task.strength, query.minStrength, query.maxStrength) &&
    (query.stratum?.some((stratum) => stratum === task.stratum) ?? true) &&
    (query.flag?.some(hasFlag) ?? true) &&
    (query.since === undefined || (task.written?.median ?? '') >= query.since) &&
    (query.decision === undefined || query.decision === decisionStatus(task))
  );
}

/** A value that was not measured fails any bound. */
function isWithin(value: number | null, least?: number, most?: number): boolean {
  if (value === null) return least === undefined && most === undefined;
  return value >= (least ?? value) && value <= (most ?? value);
}

/** Items with no value come last, in either direction. */
export function sortBy<T>(items: readonly T[], keyOf: (item: T) => SortValue, descending: boolean): T[] {
  const keyed = items.map((item) => ({ item, key: keyOf(item) }));
  keyed.sort(({ key: a }, { key: b }) => {
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    const order = typeof a === 'number' && typeof b === 'number' ? a - b : compareText(`${a}`, `${b}`);
    return descending ? -order : order;
  });
  return keyed.map(({ item }) => item);
}
