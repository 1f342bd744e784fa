import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { unique } from '../../base/collections.js';
import { UsageError } from '../../base/errors.js';
import { type Curation, readCuration } from '../curation/curation.js';
import { decisionFinder } from '../curation/decisions.js';
import { applyQuarantine } from '../curation/quarantine.js';
import { readCandidates, readRepositoryFiles, readRepositoryRecord } from '../files/repository-folder.js';
import { splitMembers } from '../files/split-file.js';
import { listFolder, readJson } from '../files/stored-file.js';
import { readTask, readTaskFiles } from '../files/task-folder.js';
import { taskDigest } from '../schema/identity.js';
import {
  MANIFEST,
  manifestSchema,
  REPOSITORIES,
  REPOSITORY_FILES,
  type StoredRepository,
  TASKS,
} from '../schema/layout.js';
import {
  type BaselineRecord,
  baselineSchema,
  type CandidateRecord,
  type RepositoryFiles,
} from '../schema/repository.js';
import type { Task, TaskFiles } from '../schema/task.js';
import { expandId } from './id-prefix.js';
import { summarise, type TaskSummary } from './summary.js';

export interface TaskFilter {
  /** Ids or unique prefixes. None means every task. */
  ids?: readonly string[];
  level?: Task['level'];
  /** The name of a file in `splits/`, such as `lite`. A rejected task is in none. */
  split?: string;
}

export type StoredCandidate = CandidateRecord & { repo: StoredRepository };

/** A dataset on disk. Every call reads it afresh, and lists come sorted. */
export interface Dataset {
  /** Absolute. */
  readonly dir: string;
  ids(): Promise<string[]>;
  tasks(filter?: TaskFilter): Promise<Task[]>;
  /** The same, one at a time. */
  eachTask(filter?: TaskFilter): AsyncIterable<Task>;
  /** Each with the curator's decision. They take far less memory than `tasks`. */
  summaries(filter?: TaskFilter): Promise<TaskSummary[]>;
  task(idOrUniquePrefix: string): Promise<Task>;
  taskFiles(task: Task): Promise<TaskFiles>;
  repositories(): Promise<StoredRepository[]>;
  /** Takes the `dir` of a repository, which is also a task's `repo.dir`. */
  repository(dir: string): Promise<RepositoryFiles>;
  /** As `repository` gives it, without unpacking the source. */
  baseline(dir: string): Promise<BaselineRecord>;
  candidates(): Promise<StoredCandidate[]>;
}

/** Gives tasks as they are graded: without the tests that `curation.yaml` quarantines, and with a digest to match. */
export function openDataset(path: string): Promise<Dataset> {
  return open(resolve(path), applyQuarantine);
}

/** Gives tasks as they are stored, for code that writes them back and must not make a quarantine permanent. */
export function openStoredDataset(path: string): Promise<Dataset> {
  return open(resolve(path), (task) => task);
}

async function open(dir: string, view: (stored: Task, curation: Curation) => Task): Promise<Dataset> {
  if (!existsSync(join(dir, MANIFEST))) {
    throw new UsageError(
      `There is no dataset in ${dir}. Run "featcarve extract", or name one with --dataset.`,
    );
  }
  await readJson(join(dir, MANIFEST), manifestSchema);

  const ids = (): Promise<string[]> => listFolder(join(dir, TASKS), 'folders');
  const taskFiles = (task: Task): Promise<TaskFiles> => readTaskFiles(join(dir, TASKS, task.id), task);
  const repositories = async (): Promise<StoredRepository[]> =>
    inTurn(await listFolder(join(dir, REPOSITORIES), 'folders'), (name) =>
      readRepositoryRecord(join(dir, REPOSITORIES, name)),
    );

  async function read(id: string, curation: Curation): Promise<Task> {
    const stored = await readTask(join(dir, TASKS, id));
    const task = view(stored, curation);
    if (task === stored) return task;
    const files = await taskFiles(stored);
    // A digest that was wrong stays wrong, so that `verify` still notices edited files.
    return taskDigest(files) === stored.digest ? { ...task, digest: taskDigest({ ...files, task }) } : task;
  }

  async function select({ ids: prefixes = [], split }: TaskFilter, curation: Curation): Promise<string[]> {
    const all = await ids();
    const named = prefixes.length === 0 ? all : unique(prefixes.map((id) => expandId(id, all, dir))).sort();
    if (split === undefined) return named;
    const members = await splitMembers(dir, split, all);
    const decisionsOn = decisionFinder(curation);
    // The file may be older than a rejection that was typed or pulled since.
    return named.filter((id) => members.has(id) && decisionsOn({ id })[0]?.decision !== 'reject');
  }

  async function* eachTask(filter: TaskFilter = {}): AsyncGenerator<Task> {
    const curation = await readCuration(dir);
    for (const id of await select(filter, curation)) yield* atLevel(filter, [await read(id, curation)]);
  }

  return {
    dir,
    ids,
    eachTask,
    async tasks(filter): Promise<Task[]> {
      const tasks: Task[] = [];
      for await (const task of eachTask(filter)) tasks.push(task);
      return tasks;
    },
    async summaries(filter = {}): Promise<TaskSummary[]> {
      const curation = await readCuration(dir);
      const decisionsOn = decisionFinder(curation);
      const summaries = await inTurn(await select(filter, curation), async (id) =>
        summarise(view(await readTask(join(dir, TASKS, id)), curation), decisionsOn({ id })[0] ?? null),
      );
      return atLevel(filter, summaries);
    },
    task: async (prefix) => read(expandId(prefix, await ids(), dir), await readCuration(dir)),
    taskFiles,
    repositories,
    repository: (name) => readRepositoryFiles(join(dir, REPOSITORIES, name)),
    baseline: (name) => readJson(join(dir, REPOSITORIES, name, REPOSITORY_FILES.baseline), baselineSchema),
    async candidates(): Promise<StoredCandidate[]> {
      const lists = await inTurn(await repositories(), async (repo) => {
        const candidates = await readCandidates(join(dir, REPOSITORIES, repo.dir));
        return candidates.map((candidate) => ({ ...candidate, repo }));
      });
      return lists.flat();
    },
  };
}

function atLevel<T extends Pick<Task, 'level'>>({ level }: TaskFilter, tasks: readonly T[]): T[] {
  return tasks.filter((task) => level === undefined || task.level === level);
}

/** Reading thousands of tasks at once would run out of file descriptors. */
async function inTurn<T, R>(items: readonly T[], read: (item: T) => Promise<R>): Promise<R[]> {
  const results: R[] = [];
  for (const item of items) results.push(await read(item));
  return results;
}
