import { compareText, groupBy } from '../../base/collections.js';
import type { StoredRepository } from '../schema/layout.js';
import type { Task } from '../schema/task.js';
import { findSuccessors, type Version } from './match.js';

export type PlacedVersion = Version & Pick<Task, 'repo'>;

export interface StoredCommit<T> {
  repository: StoredRepository;
  /** With their variants. */
  tasks: T[];
}

/** Each repository, subdir and language as a list of its commits, the oldest first. */
export function projectsOf<T extends PlacedVersion>(
  repositories: readonly StoredRepository[],
  tasks: readonly T[],
): StoredCommit<T>[][] {
  const byFolder = groupBy(tasks, ({ repo }) => repo.dir);
  const projects = groupBy(repositories, ({ name, url, subdir, language }) =>
    JSON.stringify([name, url, subdir, language]),
  );
  return [...projects.values()].map((records) =>
    inOrder(records.map((repository) => ({ repository, tasks: byFolder.get(repository.dir) ?? [] }))),
  );
}

/**
 * By time, so that it does not matter which was extracted or merged first. A record without one was stored by
 * an older featcarve, and so goes first.
 */
function inOrder<T>(commits: readonly StoredCommit<T>[]): StoredCommit<T>[] {
  const timeOf = ({ time, day }: StoredRepository): string => time ?? day ?? '';
  return commits.toSorted(
    ({ repository: a }, { repository: b }) => compareText(timeOf(a), timeOf(b)) || a.sequence - b.sequence,
  );
}

/** By the id of each task that a later commit has too, the id of the newest. */
export function supersede(
  repositories: readonly StoredRepository[],
  tasks: readonly PlacedVersion[],
): Map<string, string> {
  const projects = projectsOf(repositories, tasks).filter((commits) => commits.length > 1);
  return new Map(projects.flatMap((commits) => [...findSuccessors(commits.map(({ tasks }) => tasks))]));
}

export function versionOf({ id, feature_key, level, variant, repo, removed }: Task): PlacedVersion {
  return {
    id,
    feature_key,
    level,
    variant,
    repo,
    removed: removed.map(({ file, name, kind }) => ({ file, name, kind })),
  };
}
