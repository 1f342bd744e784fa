import { createHash } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { z } from 'zod';
import { replaceFile } from '../../base/replace-file.js';
import { withGuessable } from '../../dataset/calibration/measure.js';
import { memoryLimit } from '../../runtime/memory-limit.js';
import type { GradingPlan, PlannedAttempt } from '../plan/plan.js';
import { attemptFile } from '../run/layout.js';
import { type GradingMachine, machineSchema } from '../run/report.js';
import { resultSchema } from '../run/result.js';
import { readRunFile, writeRunFile } from '../run/run-file.js';
import type { GradedAttempt } from './repository-grader.js';

/** Raised when the rules of grading change, so that a verdict under the old ones is not used again. */
const RULES = 2;

/** `result.json`. `key` is a hash of all that the result depends on. */
const storedSchema = z.looseObject({
  format: z.literal(1),
  key: z.string(),
  result: resultSchema,
  /** Where a worker graded it. */
  machine: machineSchema.optional(),
});

/** The results in a run's folder, from which grading resumes. */
export class ResultStore {
  constructor(
    private readonly plan: GradingPlan,
    /** Where the attempts are graded. A result from elsewhere is not reused. */
    private readonly place: object,
  ) {}

  /** An earlier result of the same inputs. One that cannot be read is only work to do again. */
  async find(attempt: PlannedAttempt): Promise<z.infer<typeof storedSchema> | undefined> {
    const { out, force } = this.plan.options;
    // A folder may have changed since.
    if (!out || force || attempt.solution.kind === 'folder') return undefined;
    const stored = await readRunFile(attemptFile(out, attempt, 'result'), storedSchema, '').catch(() => {});
    return stored?.key === this.#keyOf(attempt) && stored.result.status !== 'error' ? stored : undefined;
  }

  async save(
    attempt: PlannedAttempt,
    { result, log }: GradedAttempt,
    machine?: GradingMachine,
  ): Promise<void> {
    const { out } = this.plan.options;
    if (!out) return;
    const logFile = attemptFile(out, result, 'log');
    await (log === undefined ? rm(logFile, { force: true }) : replaceFile(logFile, log));
    const key = this.#keyOf(attempt);
    await writeRunFile(attemptFile(out, result, 'result'), { format: 1, key, result, machine });
  }

  #keyOf({ solution, task, conversation, ...known }: PlannedAttempt): string {
    const { settings, options } = this.plan;
    const { timeout = null, checks = [], python, baseImage } = options;
    const grading = { ...this.place, timeout, checks };
    // Calibrating a run must not make its results stale.
    const inputs = [
      RULES,
      known,
      withGuessable(task, null),
      solution.kind === 'missing' ? solution : solution.kind,
      conversation,
      settings,
      grading,
      python,
      baseImage,
    ];
    const text = JSON.stringify([...inputs, memoryLimit()]);
    const patch = solution.kind === 'patch' ? solution.patch : '';
    return createHash('sha256').update(text).update(patch).digest('hex');
  }
}

export function describeReuse(reused: number, all: number): string {
  return `${reused} of ${all} attempts were already graded; --force grades them again`;
}
