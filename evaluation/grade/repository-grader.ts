import { groupBy } from '../../base/collections.js';
import { isExpected } from '../../base/errors.js';
import { sha256 } from '../../base/fingerprint.js';
import { projectKey } from '../../dataset/files/variant-project.js';
import type { Task } from '../../dataset/schema/task.js';
import type { Context } from '../../execution/context.js';
import { type ReopenedRepository, reopen } from '../../execution/reopen.js';
import type { Runtime } from '../../runtime/runtime.js';
import type { PlannedAttempt } from '../plan/plan.js';
import type { GradingMachine } from '../run/report.js';
import type { Result } from '../run/result.js';
import { type Grade, type GradingInputs, gradeSolution } from './attempt.js';
import { rewardOf, withoutTests } from './judge.js';

export interface GradedAttempt {
  result: Result;
  /** What the test runner printed, if it ran. */
  log?: string;
}

/** Groups the attempts that can share an opened repository. */
export function byRepository<Attempt extends { task: Task }>(attempts: readonly Attempt[]): Attempt[][] {
  return [...groupBy(attempts, ({ task }) => projectKey(task)).values()];
}

/** Grades the attempts of one such group, and installs on first need. A fault of the machine becomes a result. */
export function repositoryGrader(
  context: Context,
  inputs: GradingInputs,
  onOpen?: () => void,
): (attempt: PlannedAttempt) => Promise<GradedAttempt> {
  const { signal, timeout } = context.options;
  async function open(task: Task): Promise<ReopenedRepository> {
    const repository = await reopen(context, inputs.dataset, task);
    onOpen?.();
    // The user's limit also replaces the shorter one for single tests.
    return timeout ? { ...repository, limits: { runSeconds: timeout, testSeconds: timeout } } : repository;
  }
  let opening: Promise<ReopenedRepository> | undefined;
  return async (attempt) => {
    const repository = (): Promise<ReopenedRepository> => (opening ??= open(attempt.task));
    // The install is not part of an attempt's time.
    if (attempt.solution.kind !== 'missing') await repository().catch(() => {});
    const started = performance.now();
    const grade = await gradeSolution(attempt, inputs, repository).catch((error: unknown) => {
      signal?.throwIfAborted();
      if (!isExpected(error)) throw error;
      return withoutTests(attempt.task, 'error', error.message);
    });
    signal?.throwIfAborted();
    return withGrade(attempt, grade, Math.round(performance.now() - started) / 1000);
  };
}

export function withGrade(attempt: PlannedAttempt, grade: Grade, seconds: number): GradedAttempt {
  const { instance_id, n_attempt, claimed_finished, usage, task, solution, conversation } = attempt;
  const { status, reason, fail_to_pass, pass_to_pass, log } = grade;
  const { excused = [], suspicious = [], agreement = null } = grade;
  const { ignored_files = [], failure_modes = {}, diagnosis = null } = grade;
  const result = {
    ...{ instance_id, n_attempt, digest: task.digest },
    ...(solution.kind === 'patch' && { patch_sha256: sha256(solution.patch) }),
    ...{ status, reason, fail_to_pass, pass_to_pass, reward: rewardOf(task, grade) },
    ...{ excused, suspicious, agreement, ignored_files, failure_modes, diagnosis },
    ...{ oracle: conversation?.summary ?? null, claimed_finished, usage, seconds },
  };
  return { result, log };
}

export function machineOf({ kind, notIsolated }: Runtime): GradingMachine {
  return { runtime: kind, isolated: !notIsolated };
}
