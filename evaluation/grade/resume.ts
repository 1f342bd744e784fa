import { memoryLimit } from '../../runtime/memory-limit.js';
import type { EvaluateOptions } from '../plan/options.js';
import type { GradingPlan, PlannedAttempt } from '../plan/plan.js';
import { journalKey, recall, record, type StoredResult } from '../run/journal.js';
import type { GradingMachine } from '../run/report.js';
import type { GradedAttempt } from './result.js';

/** The results in a run's folder, each of which holds while nothing that it depends on changes. */
export interface ResultStore {
  recall(attempt: PlannedAttempt): Promise<StoredResult | undefined>;
  record(attempt: PlannedAttempt, marked: GradedAttempt, machine?: GradingMachine): Promise<void>;
}

/** `grading` says how and where they are graded. */
export function resultsIn(
  { out, force, python, baseImage }: EvaluateOptions,
  { settings }: GradingPlan,
  grading: object,
): ResultStore {
  function keyOf({ solution, task, conversation, ...known }: PlannedAttempt): string {
    const inputs: unknown[] = [
      known,
      task,
      solution.kind,
      conversation,
      settings,
      grading,
      python,
      baseImage,
    ];
    // Only where it is set, so that results which were stored without it still count.
    const memory = memoryLimit() ?? [];
    return journalKey(inputs.concat(memory), solution.kind === 'patch' ? solution.patch : undefined);
  }
  return {
    // A folder may have changed since.
    recall: async (attempt) =>
      out && !force && attempt.solution.kind !== 'folder' ? recall(out, attempt, keyOf(attempt)) : undefined,
    async record(attempt, { result, log }, machine) {
      if (out) await record(out, { key: keyOf(attempt), result, machine }, log);
    },
  };
}

export function describeReuse(reused: number, all: number): string {
  return `${reused} of ${all} attempts were already graded; --force grades them again`;
}
