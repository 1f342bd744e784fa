import { groupBy } from '../../base/collections.js';
import type { Task } from '../../dataset/schema/task.js';
import type { Context } from '../../execution/context.js';
import { type ReopenedRepository, reopen } from '../../execution/reopen.js';
import type { Runtime } from '../../runtime/runtime.js';
import type { PlannedAttempt } from '../plan/plan.js';
import type { GradingMachine } from '../run/report.js';
import type { RepositoryGrader } from './attempt.js';

/** The attempts that can share a desk. */
export function byRepository(attempts: readonly PlannedAttempt[]): PlannedAttempt[][] {
  return [...groupBy(attempts, ({ task }) => `${task.repo.dir} ${task.level}`).values()];
}

export function openRepositoryGrader(
  context: Context,
  task: Task,
  shared: Omit<RepositoryGrader, 'repository'>,
  onOpen?: () => void,
): RepositoryGrader {
  const open = async (): Promise<ReopenedRepository> => {
    const repository = await reopen(context, shared.dataset, task);
    onOpen?.();
    // Whoever sets a limit means that one, and no shorter one for single tests.
    const { timeout } = context.options;
    return timeout ? { ...repository, limits: { runSeconds: timeout, testSeconds: timeout } } : repository;
  };
  let opening: Promise<ReopenedRepository> | undefined;
  return { ...shared, repository: () => (opening ??= open()) };
}

export function machineOf({ kind, notIsolated }: Runtime): GradingMachine {
  return { runtime: kind, isolated: !notIsolated };
}
