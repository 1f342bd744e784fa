import { isExpected } from '../../base/errors.js';
import type { PlannedAttempt } from '../plan/plan.js';
import type { Result } from '../run/result.js';
import { type Grade, gradeSolution, type RepositoryGrader } from './attempt.js';
import { withoutTests } from './judge.js';

export interface GradedAttempt {
  result: Result;
  /** What the test runner printed, if it ran. */
  log?: string;
}

/** A fault of the machine becomes a result. */
export async function gradeAttempt(
  attempt: PlannedAttempt,
  desk: RepositoryGrader,
  signal: AbortSignal | undefined,
): Promise<GradedAttempt> {
  // An install is paid for once, and is no part of an attempt's time.
  if (attempt.solution.kind !== 'missing') await desk.repository().catch(() => {});
  const started = performance.now();
  const { log, ...grade } = await gradeSolution(desk, attempt).catch((error: unknown): Grade => {
    signal?.throwIfAborted();
    if (!isExpected(error)) throw error;
    return withoutTests(attempt.task, 'error', error.message);
  });
  signal?.throwIfAborted();
  return { result: resultOf(attempt, grade, Math.round(performance.now() - started) / 1000), log };
}

export function resultOf(attempt: PlannedAttempt, grade: Omit<Grade, 'log'>, seconds: number): Result {
  const { instance_id, n_attempt, claimed_finished, usage, task, conversation } = attempt;
  const { ignored_files = [], failure_modes = {}, diagnosis = null, ...verdict } = grade;
  return {
    ...{ instance_id, n_attempt, digest: task.digest },
    ...{ ...verdict, ignored_files, failure_modes, diagnosis },
    ...{ oracle: conversation?.summary ?? null, claimed_finished, usage, seconds },
  };
}
