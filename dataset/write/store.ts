import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { isSubset } from '../../base/collections.js';
import type { ExtractionSummary } from '../files/extraction-record.js';
import { storedCommits, storedTasks } from '../files/history.js';
import { placeOf, readCandidates } from '../files/repository-folder.js';
import { unlessDamaged } from '../files/stored-file.js';
import { projectKey } from '../files/variant-project.js';
import {
  isSamePlace,
  type ProjectPlace,
  REPOSITORIES,
  type StoredRepository,
  TASKS,
} from '../schema/layout.js';
import type { CandidateRecord, RepositoryFiles } from '../schema/repository.js';
import type { Task, TaskFiles } from '../schema/task.js';
import { refreshSplits } from '../splits/splits.js';
import type { DatasetWriter } from './writer.js';

export interface Extraction extends RepositoryFiles {
  repo: Task['repo'];
  tasks: readonly TaskFiles[];
  summary: ExtractionSummary | undefined;
  /** Tasks that were verified and then given up. Those that only `storeEarly` wrote are deleted. */
  withdrawn?: readonly string[];
}

/** What is deleted: nothing, this commit's other tasks, or the repository's other commits too. */
export type Pruning = 'none' | 'tasks' | 'commits';

/** Adds a repository's tasks to those that earlier runs stored. Killed at any point, it can simply be repeated. */
export async function store(dataset: DatasetWriter, extraction: Extraction, prune: Pruning): Promise<void> {
  const { repo, summary } = extraction;
  const fresh = new Set(extraction.tasks.map(({ task }) => task.id));
  const withdrawn = (extraction.withdrawn ?? []).filter((id) => !fresh.has(id));
  await withdraw(dataset, repo, withdrawn);
  const kept = prune !== 'none' ? [] : await storedTasks(dataset.dir, repo, fresh);
  const earlier = kept.length > 0 ? await readCandidates(join(dataset.dir, REPOSITORIES, repo.dir)) : [];
  const keptRecords = earlier.filter((record) => kept.some(({ id }) => id === record.task));

  // First, so that no task is ever without its source.
  const candidates = [...keptRecords, ...extraction.candidates];
  await dataset.writeRepository(repo, { ...extraction, candidates });
  const siblings = [...kept, ...extraction.tasks.map(({ task }) => task)];
  for (const files of extraction.tasks)
    await dataset.writeTask({ ...files, task: withOverlaps(files.task, siblings) });
  for (const task of kept) {
    const updated = withOverlaps(task, siblings);
    if (!isDeepStrictEqual(updated, task))
      await dataset.writeTask({ ...(await dataset.taskFiles(task)), task: updated });
  }
  const place = placeOf(extraction.environment.settings);
  await remove(dataset, await findStale(dataset.dir, { ...repo, ...place }, fresh, prune));
  if (summary) await dataset.writeExtractionRecord(repo.dir, summary);
}

/**
 * Stores tasks of an extraction that is still under way. Their records say `early`, so that the final
 * `store` can withdraw them even after a kill. A task of a finished extraction stays as it is.
 */
export async function storeEarly(
  dataset: DatasetWriter,
  extraction: Omit<Extraction, 'summary'>,
): Promise<void> {
  const { repo, withdrawn = [] } = extraction;
  const finished = new Set(
    (await recordsOfTasks(dataset, repo)).flatMap(({ early, task }) => (early ? [] : task)),
  );
  const tasks = extraction.tasks.filter(({ task }) => !finished.has(task.id));
  if (tasks.length === 0) return withdraw(dataset, repo, withdrawn);
  const candidates = extraction.candidates
    .filter(({ task }) => !finished.has(task))
    .map((record) => ({ ...record, early: true }));
  await store(dataset, { ...extraction, tasks, candidates, summary: undefined }, 'none');
}

async function withdraw(dataset: DatasetWriter, repo: Task['repo'], ids: readonly string[]): Promise<void> {
  if (ids.length === 0) return;
  const records = await recordsOfTasks(dataset, repo);
  const tasks = ids.filter((id) => records.some(({ early, task }) => early && task === id));
  await remove(dataset, { tasks, repositories: [] });
}

/** The candidate records whose tasks are on disk. A missing or damaged file has none: storing writes it anew. */
async function recordsOfTasks({ dir }: DatasetWriter, repo: Task['repo']): Promise<CandidateRecord[]> {
  const records = (await unlessDamaged(readCandidates(join(dir, REPOSITORIES, repo.dir)))) ?? [];
  return records.filter(({ task }) => task !== null && existsSync(join(dir, TASKS, task)));
}

export interface StaleFolders {
  tasks: string[];
  repositories: string[];
}

/** What pruning would delete. The folder `repo.dir` and the `fresh` tasks always stay. */
export async function findStale(
  root: string,
  repo: Pick<StoredRepository, 'name' | 'url' | 'dir'> & ProjectPlace,
  fresh: ReadonlySet<string>,
  prune: Pruning,
): Promise<StaleFolders> {
  if (prune === 'none') return { tasks: [], repositories: [] };
  const commits = (await storedCommits(root, repo)).filter((other) =>
    prune === 'commits' ? isSamePlace(other, repo) : other.dir === repo.dir,
  );
  const tasks = await Promise.all(commits.map((commit) => storedTasks(root, commit, fresh)));
  return {
    tasks: tasks.flat().map(({ id }) => id),
    repositories: commits.map(({ dir }) => dir).filter((dir) => dir !== repo.dir),
  };
}

async function remove(dataset: DatasetWriter, { tasks, repositories }: StaleFolders): Promise<void> {
  for (const id of tasks) await dataset.removeTask(id);
  for (const dir of repositories) await dataset.removeRepository(dir);
  // Now, and not when the batch ends: a split that names a missing task cannot be used.
  if (tasks.length > 0) await refreshSplits(dataset.dir);
}

function withOverlaps(task: Task, siblings: readonly Task[]): Task {
  const namesOf = ({ removed }: Task): string[] => removed.map(({ file, name }) => `${file}::${name}`);
  const own = new Set(namesOf(task));
  // A variant's code is in no other task's project.
  const overlapping = siblings.filter(
    (other) =>
      other.id !== task.id &&
      projectKey(other) === projectKey(task) &&
      namesOf(other).some((name) => own.has(name)),
  );
  const parts = overlapping.filter(
    (other) => other.removed.length < own.size && isSubset(namesOf(other), own),
  );
  const idsOf = (tasks: readonly Task[]): string[] => tasks.map(({ id }) => id).sort();
  return { ...task, parts: idsOf(parts), overlaps: idsOf(overlapping) };
}
