import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { unique } from '../../base/collections.js';
import { UsageError } from '../../base/errors.js';
import { measure, withGuessable } from '../calibration/measure.js';
import { isCalibrated, readAttempts } from '../calibration/record.js';
import { type Curation, readCuration } from '../curation/curation.js';
import { decisionFinder } from '../curation/decisions.js';
import { applyQuarantine, digestWith } from '../curation/quarantine.js';
import { storedVariant } from '../files/history.js';
import { readCandidates, readRepositoryFiles, readRepositoryRecord } from '../files/repository-folder.js';
import { splitMembers } from '../files/split-file.js';
import { listFolder, readJson, unlessDamaged } from '../files/stored-file.js';
import { readTask, readTaskFiles } from '../files/task-folder.js';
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
import { type PlacedVersion, supersede, versionOf } from '../versions/projects.js';
import { expandId } from './id-prefix.js';
import { summarise, type TaskSummary } from './summary.js';

export interface TaskFilter {
  /** Ids or unique prefixes. None means every task. */
  ids?: readonly string[];
  level?: Task['level'];
  language?: Task['language'];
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
  return open(resolve(path), 'graded');
}

/** Gives tasks as they are stored, for code that writes them back and must not make a quarantine permanent. */
export function openStoredDataset(path: string): Promise<Dataset> {
  return open(resolve(path), 'stored');
}

async function open(dir: string, form: 'graded' | 'stored'): Promise<Dataset> {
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

  const readStored = (id: string): Promise<Task> => readTask(join(dir, TASKS, id));
  const view = (stored: Task, curation: Curation): Task =>
    form === 'graded' ? applyQuarantine(stored, curation) : stored;
  const calibrationOf = async ({ feature_key, digest }: Task): Promise<TaskSummary['calibration']> =>
    measure(await readAttempts(dir, feature_key), digest);

  async function complete(stored: Task, curation: Curation): Promise<Task> {
    const viewed = view(stored, curation);
    const task =
      viewed === stored ? stored : { ...viewed, digest: digestWith(viewed, await taskFiles(stored)) };
    if (form === 'stored' || !isCalibrated(dir, task.feature_key)) return task;
    // The stored flag may be older than a quarantine, or than attempts that were pulled since.
    return withGuessable(task, await calibrationOf(task));
  }
  const read = async (id: string, curation: Curation): Promise<Task> =>
    complete(await readStored(id), curation);

  /** Takes the tasks that have been read already. A damaged file is reported by the commands that need it. */
  async function findSuperseded(known: ReadonlyMap<string, PlacedVersion>): Promise<Map<string, string>> {
    const folders = await listFolder(join(dir, REPOSITORIES), 'folders');
    const commits = unique(folders.map((name) => name.split('.', 2).join('.')));
    if (unique(commits.map((name) => name.split('.')[0])).length === commits.length) return new Map();
    const records = await inTurn(folders, (name) =>
      unlessDamaged(readRepositoryRecord(join(dir, REPOSITORIES, name))),
    );
    const versions = await inTurn(
      await ids(),
      async (id) => known.get(id) ?? unlessDamaged(readStored(id).then(versionOf)),
    );
    return supersede(
      records.flatMap((record) => record ?? []),
      versions.flatMap((version) => version ?? []),
    );
  }

  async function select({ ids: prefixes = [], split }: TaskFilter, curation: Curation): Promise<string[]> {
    const all = await ids();
    const named = prefixes.length === 0 ? all : unique(prefixes.map((id) => expandId(id, all, dir))).sort();
    if (split === undefined) return named;
    const members = await splitMembers(dir, split, all);
    const decisionsOn = decisionFinder(curation);
    // The file may be older than a rejection that was typed or pulled since.
    const listed = await inTurn(
      named.filter((id) => members.has(id)),
      async (id) => ({ id, variant: await storedVariant(dir, id) }),
    );
    return listed.filter((task) => decisionsOn(task)[0]?.decision !== 'reject').map(({ id }) => id);
  }

  async function* eachTask(filter: TaskFilter = {}): AsyncGenerator<Task> {
    const curation = await readCuration(dir);
    for (const id of await select(filter, curation)) yield* matching(filter, [await read(id, curation)]);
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
      const versions = new Map<string, PlacedVersion>();
      const summaries = await inTurn(await select(filter, curation), async (id) => {
        const stored = await readStored(id);
        versions.set(id, versionOf(stored));
        // Only attempts need the digest, which is slow to work out under a quarantine.
        const task = isCalibrated(dir, stored.feature_key)
          ? await complete(stored, curation)
          : view(stored, curation);
        const decision = decisionsOn(task)[0] ?? null;
        return { ...summarise(task, decision), calibration: await calibrationOf(task) };
      });
      const successors = await findSuperseded(versions);
      return matching(filter, summaries).map((task) => ({
        ...task,
        superseded_by: successors.get(task.id) ?? null,
      }));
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

function matching<T extends Pick<Task, 'level' | 'language'>>(
  { level, language }: TaskFilter,
  tasks: readonly T[],
): T[] {
  return tasks.filter(
    (task) => task.level === (level ?? task.level) && task.language === (language ?? task.language),
  );
}

/** Reading thousands of tasks at once would run out of file descriptors. */
async function inTurn<T, R>(items: readonly T[], read: (item: T) => Promise<R>): Promise<R[]> {
  const results: R[] = [];
  for (const item of items) results.push(await read(item));
  return results;
}
