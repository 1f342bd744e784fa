import { posix } from 'node:path';
import { taskDigest } from '../schema/identity.js';
import type { Task, TaskFiles } from '../schema/task.js';
import { fileOfTest, isInScope, type TestId } from '../schema/test-id.js';
import type { Curation, QuarantinedTest } from './curation.js';

export const ONLY_FLAKY_TESTS = 'only-flaky-tests';

interface Entry extends Pick<QuarantinedTest, 'why'> {
  covers(id: TestId): boolean;
}

function entriesFor({ quarantine }: Curation, repository: string): Entry[] {
  return [...quarantine].flatMap(([name, tests]) =>
    name.toLowerCase() === repository.toLowerCase()
      ? tests.map(({ test, why }) => ({ covers: matcherOf(test), why }))
      : [],
  );
}

/** An entry is read as on a command line: it may start with `./`, use backslashes or name a folder. */
function matcherOf(entry: string): (id: TestId) => boolean {
  const file = fileOfTest(entry);
  const path = posix.normalize(file.replaceAll('\\', '/')).replace(/\/$/, '');
  const scope = path + entry.slice(file.length);
  return (id) =>
    isInScope(id, entry) || isInScope(id, scope) || (scope === path && id.startsWith(`${path}/`));
}

/** An entry that changes nothing, and so may be misspelt. */
export interface IdleQuarantine {
  repository: string;
  test: string;
}

/** Takes every task of the dataset as it is stored, and reads them only while an entry is in doubt. */
export async function findIdleQuarantines(
  { quarantine }: Curation,
  tasks: AsyncIterable<Task>,
): Promise<IdleQuarantine[]> {
  let idle = [...quarantine].flatMap(([repository, tests]) =>
    tests.map(({ test }) => ({ repository, test })),
  );
  if (idle.length === 0) return [];
  for await (const { repo, fail_to_pass, pass_to_pass, excluded } of tasks) {
    const ids = [...fail_to_pass, ...pass_to_pass, ...excluded.map(({ test }) => test)];
    idle = idle.filter(
      ({ repository, test }) =>
        repository.toLowerCase() !== repo.name.toLowerCase() || !ids.some(matcherOf(test)),
    );
    if (idle.length === 0) break;
  }
  return idle;
}

function reasonFor(entries: readonly Entry[], id: string): string | undefined {
  const entry = entries.find(({ covers }) => covers(id));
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
