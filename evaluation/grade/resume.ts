import { FeatcarveError } from '../../errors.js';
import type { RunOptions } from '../../pipeline/options.js';
import type { Attempt } from '../plan.js';
import { journalKey, recall, record } from '../run/journal.js';
import type { Report } from '../run/report.js';
import type { Result } from '../run/result.js';
import { type Desk, type Grade, gradeAttempt } from './attempt.js';
import { withoutTests } from './verdict.js';

/** How attempts are graded, and where their results are kept. */
export interface Marking {
  out: string | undefined;
  force: boolean;
  grading: Report['grading'];
}

/** An attempt's result: the stored one if nothing that it depends on has changed, else a new one. */
export async function resultOf(
  attempt: Attempt,
  desk: Desk,
  { out, force, grading }: Marking,
  { python, baseImage, signal }: RunOptions,
): Promise<{ result: Result; isReused: boolean }> {
  const { solution, task, conversation, ...known } = attempt;
  const inputs = [known, task, solution.kind, conversation, desk.settings, grading, python, baseImage];
  const key = journalKey(inputs, solution.kind === 'patch' ? solution.patch : undefined);
  // A folder may have changed since.
  const earlier = out && !force && solution.kind !== 'folder' ? await recall(out, attempt, key) : undefined;
  if (earlier) return { result: earlier, isReused: true };

  // An install is paid for once, and is no part of an attempt's time.
  if (solution.kind !== 'missing') await desk.repository().catch(() => {});
  const started = performance.now();
  const { log, ...grade } = await gradeAttempt(desk, attempt).catch((error: unknown): Grade => {
    signal?.throwIfAborted();
    if (!(error instanceof FeatcarveError || (error instanceof Error && 'syscall' in error))) throw error;
    return withoutTests(task, 'error', error.message);
  });
  signal?.throwIfAborted();

  const { instance_id, n_attempt, claimed_finished, usage } = known;
  const { ignored_files = [], failure_modes = {}, diagnosis = null, ...verdict } = grade;
  const result: Result = {
    ...{ instance_id, n_attempt, digest: task.digest },
    ...{ ...verdict, ignored_files, failure_modes, diagnosis },
    ...{ oracle: conversation?.summary ?? null, claimed_finished, usage },
    seconds: Math.round(performance.now() - started) / 1000,
  };
  if (out) await record(out, key, result, log);
  return { result, isReused: false };
}
