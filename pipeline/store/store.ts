import { isDeepStrictEqual } from 'node:util';
import { isSubset } from '../../collections.js';
import { normaliseSubdir } from '../../dataset/identity.js';
import type { RepositoryFiles } from '../../dataset/repository.js';
import type { Task, TaskFiles } from '../../dataset/task.js';
import type { DatasetWriter } from '../../dataset/writer.js';

export interface Extraction extends RepositoryFiles {
  repo: Task['repo'];
  tasks: readonly TaskFiles[];
}

/** Adds a repository's tasks to those that earlier runs stored, and gives them as written. */
export async function store(dataset: DatasetWriter, extraction: Extraction, prune: boolean): Promise<Task[]> {
  const { repo } = extraction;
  const fresh = new Set(extraction.tasks.map(({ task }) => task.id));
  const stored = (await dataset.tasks()).filter(({ id }) => !fresh.has(id));
  const kept = prune ? [] : stored.filter((task) => task.repo.dir === repo.dir);
  const keptRecords = (kept.length > 0 ? await dataset.candidates() : []).flatMap(({ repo: _, ...record }) =>
    kept.some(({ id }) => id === record.task) ? [record] : [],
  );

  // First, so that no task is ever without its source.
  await dataset.writeRepository(repo, {
    ...extraction,
    candidates: [...keptRecords, ...extraction.candidates],
  });
  const siblings = [...kept, ...extraction.tasks.map(({ task }) => task)];
  const written = extraction.tasks.map((files) => ({ ...files, task: withOverlaps(files.task, siblings) }));
  for (const files of written) await dataset.writeTask(files);
  for (const task of kept) {
    const updated = withOverlaps(task, siblings);
    if (!isDeepStrictEqual(updated, task))
      await dataset.writeTask({ ...(await dataset.taskFiles(task)), task: updated });
  }
  if (prune) await pruneOthers(dataset, extraction, stored);
  return written.map(({ task }) => task);
}

function withOverlaps(task: Task, siblings: readonly Task[]): Task {
  const namesOf = ({ removed }: Task): string[] => removed.map(({ file, name }) => `${file}::${name}`);
  const own = new Set(namesOf(task));
  const overlapping = siblings.filter(
    (other) =>
      other.id !== task.id && other.level === task.level && namesOf(other).some((name) => own.has(name)),
  );
  const parts = overlapping.filter(
    (other) => other.removed.length < own.size && isSubset(namesOf(other), own),
  );
  const idsOf = (tasks: readonly Task[]): string[] => tasks.map(({ id }) => id).sort();
  return { ...task, parts: idsOf(parts), overlaps: idsOf(overlapping) };
}

/** Deletes what this run did not produce for the repository, at any commit. */
async function pruneOthers(
  dataset: DatasetWriter,
  { repo, environment }: Extraction,
  stale: readonly Task[],
): Promise<void> {
  const subdir = normaliseSubdir(environment.settings.overrides.subdir) || null;
  const folders = (await dataset.repositories())
    .filter((each) => each.url === repo.url && each.subdir === subdir)
    .map(({ dir }) => dir);
  for (const task of stale) if (folders.includes(task.repo.dir)) await dataset.removeTask(task.id);
  for (const dir of folders) if (dir !== repo.dir) await dataset.removeRepository(dir);
}
