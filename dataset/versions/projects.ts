import { compareText, groupBy } from '../../base/collections.js';
import type { StoredRepository } from '../schema/layout.js';
import type { Task } from '../schema/task.js';
import { findSuccessors, type Version } from './match.js';

export type PlacedVersion = Version & Pick<Task, 'repo'>;

export interface StoredCommit<T> {
  repository: StoredRepository;
  /** With their variants, wherever those are stored. */
  tasks: T[];
}

/** Each repository and subdir as a list of its commits, the oldest first. */
export function projectsOf<T extends PlacedVersion>(
  repositories: readonly StoredRepository[],
  tasks: readonly T[],
): StoredCommit<T>[][] {
  const dirs = new Map(tasks.map(({ id, repo }) => [id, repo.dir]));
  const stored = new Set(repositories.map(({ dir }) => dir));
  function homeOf({ repo, variant }: T): string {
    if (!variant) return repo.dir;
    // An id starts with the name of its repository's folder, unless that has a subdir.
    const home = dirs.get(variant.of) ?? variant.of.split('.', 2).join('.');
    return stored.has(home) ? home : repo.dir;
  }
  const byHome = groupBy(tasks, homeOf);
  const used = new Set(dirs.values());
  // A folder that holds only variants is not a commit of its own.
  const own = repositories.filter(({ dir }) => byHome.has(dir) || !used.has(dir));
  return [...groupBy(own, ({ name, url, subdir }) => JSON.stringify([name, url, subdir])).values()].map(
    (records) =>
      inOrder(
        [...groupBy(records, ({ commit }) => commit).values()].map((folders) => ({
          repository: folders[0],
          tasks: folders.flatMap(({ dir }) => byHome.get(dir) ?? []),
        })),
      ),
  );
}

/** By day, where all have one, so that it does not matter which was extracted or merged first. */
function inOrder<T>(commits: readonly StoredCommit<T>[]): StoredCommit<T>[] {
  const isDated = commits.every(({ repository }) => repository.day);
  return commits.toSorted(
    ({ repository: a }, { repository: b }) =>
      (isDated ? compareText(a.day ?? '', b.day ?? '') : 0) || a.sequence - b.sequence,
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
    removed: removed.map(({ file, name }) => ({ file, name })),
  };
}
