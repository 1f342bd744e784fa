import { taskDigest } from '../schema/identity.js';
import type { Task, TaskFiles } from '../schema/task.js';
import { isInScope } from '../schema/test-id.js';
import type { Curation, QuarantinedTest } from './curation.js';

export const ONLY_FLAKY_TESTS = 'only-flaky-tests';

function entriesFor({ quarantine }: Curation, repository: string): QuarantinedTest[] {
  return [...quarantine].flatMap(([name, tests]) =>
    name.toLowerCase() === repository.toLowerCase() ? tests : [],
  );
}

function reasonFor(entries: readonly QuarantinedTest[], id: string): string | undefined {
  const entry = entries.find(({ test }) => isInScope(id, test));
  return entry && `quarantined by a curator${entry.why ? `: ${entry.why}` : ''}`;
}

/** The digest of a task that `applyQuarantine` gave. One that was wrong stays wrong, so that `verify` notices. */
export function digestWith(task: Task, stored: TaskFiles): string {
  const isSound = task !== stored.task && taskDigest(stored) === stored.task.digest;
  return isSound ? taskDigest({ ...stored, task }) : stored.task.digest;
}

/** The task as it is graded. It is the very same object when none of its tests is quarantined. */
export function applyQuarantine(task: Task, curation: Curation): Task {
  const entries = entriesFor(curation, task.repo.name);
  if (entries.length === 0) return task;
  const isSteady = (test: string): boolean => reasonFor(entries, test) === undefined;
  if (task.fail_to_pass.every(isSteady) && task.pass_to_pass.every(isSteady)) return task;

  // With no test left to fail, doing nothing would resolve the task. So they stay, and the task is flagged.
  const allAreFlaky = !task.fail_to_pass.some(isSteady);
  const hidden = [...(allAreFlaky ? [] : task.fail_to_pass), ...task.hidden_pass_to_pass];
  const excluded = hidden.flatMap((test) => {
    const reason = reasonFor(entries, test);
    return reason === undefined ? [] : [{ test, reason }];
  });
  return {
    ...task,
    fail_to_pass: allAreFlaky ? task.fail_to_pass : task.fail_to_pass.filter(isSteady),
    pass_to_pass: task.pass_to_pass.filter(isSteady),
    hidden_pass_to_pass: task.hidden_pass_to_pass.filter(isSteady),
    excluded: [...task.excluded, ...excluded],
    flags: allAreFlaky ? [...task.flags, ONLY_FLAKY_TESTS] : task.flags,
  };
}
