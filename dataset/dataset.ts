import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { UsageError } from '../errors.js';
import { MANIFEST, manifestSchema, REPOSITORIES, type StoredRepository, TASKS } from './layout.js';
import type { CandidateRecord, RepositoryFiles } from './repository.js';
import { readCandidates, readRepositoryFiles, readRepositoryRecord } from './repository-folder.js';
import { splitMembers } from './splits/split-file.js';
import { listFolder, readJson } from './stored-file.js';
import type { Task, TaskFiles } from './task.js';
import { readTask, readTaskFiles } from './task-folder.js';

export interface TaskFilter {
  /** Ids or unique prefixes. None means every task. */
  ids?: readonly string[];
  level?: Task['level'];
  /** The name of a file in `splits/`, such as `lite`. */
  split?: string;
}

export type StoredCandidate = CandidateRecord & { repo: StoredRepository };

/** A dataset on disk. Every call reads it afresh, and lists come sorted. */
export interface Dataset {
  /** Absolute. */
  readonly dir: string;
  tasks(filter?: TaskFilter): Promise<Task[]>;
  task(idOrUniquePrefix: string): Promise<Task>;
  taskFiles(task: Task): Promise<TaskFiles>;
  repositories(): Promise<StoredRepository[]>;
  /** Takes the `dir` of a repository, which is also a task's `repo.dir`. */
  repository(dir: string): Promise<RepositoryFiles>;
  candidates(): Promise<StoredCandidate[]>;
}

const SHOWN_MATCHES = 3;

export async function openDataset(path: string): Promise<Dataset> {
  const dir = resolve(path);
  if (!existsSync(join(dir, MANIFEST))) {
    throw new UsageError(
      `There is no dataset in ${dir}. Run "featcarve extract", or name one with --dataset.`,
    );
  }
  await readJson(join(dir, MANIFEST), manifestSchema);

  const taskIds = (): Promise<string[]> => listFolder(join(dir, TASKS), 'folders');
  const repositories = async (): Promise<StoredRepository[]> =>
    inTurn(await listFolder(join(dir, REPOSITORIES), 'folders'), (name) =>
      readRepositoryRecord(join(dir, REPOSITORIES, name)),
    );

  return {
    dir,
    async tasks({ ids = [], level, split }: TaskFilter = {}): Promise<Task[]> {
      const all = await taskIds();
      const named = ids.length === 0 ? all : [...new Set(ids.map((id) => expandId(id, all, dir)))].sort();
      const members = split === undefined ? undefined : await splitMembers(dir, split, all);
      const chosen = named.filter((id) => members?.has(id) ?? true);
      const tasks = await inTurn(chosen, (id) => readTask(join(dir, TASKS, id)));
      return tasks.filter((task) => level === undefined || task.level === level);
    },
    task: async (prefix) => readTask(join(dir, TASKS, expandId(prefix, await taskIds(), dir))),
    taskFiles: (task) => readTaskFiles(join(dir, TASKS, task.id), task),
    repositories,
    repository: (name) => readRepositoryFiles(join(dir, REPOSITORIES, name)),
    async candidates(): Promise<StoredCandidate[]> {
      const lists = await inTurn(await repositories(), async (repo) => {
        const candidates = await readCandidates(join(dir, REPOSITORIES, repo.dir));
        return candidates.map((candidate) => ({ ...candidate, repo }));
      });
      return lists.flat();
    },
  };
}

function expandId(prefix: string, ids: readonly string[], dir: string): string {
  if (ids.includes(prefix)) return prefix;
  const matches = prefix === '' ? [] : ids.filter((id) => id.startsWith(prefix));
  const [match] = matches;
  if (match === undefined) {
    throw new UsageError(
      `No task in ${dir} has an id that starts with "${prefix}". "featcarve list" shows the ids.`,
    );
  }
  if (matches.length === 1) return match;
  const shown = matches.slice(0, SHOWN_MATCHES).join(', ') + (matches.length > SHOWN_MATCHES ? ', …' : '');
  throw new UsageError(
    `"${prefix}" is ambiguous: it matches ${matches.length} tasks. Give more of the id.\n${shown}`,
  );
}

/** Reading thousands of tasks at once would run out of file descriptors. */
async function inTurn<T, R>(items: readonly T[], read: (item: T) => Promise<R>): Promise<R[]> {
  const results: R[] = [];
  for (const item of items) results.push(await read(item));
  return results;
}
