import { isDeepStrictEqual } from 'node:util';
import { unique } from '../../base/collections.js';
import { UsageError } from '../../base/errors.js';
import { type Substance, substanceOf } from '../files/basis.js';
import { taskTrees } from '../files/task-trees.js';
import { featureName, taskIdentity } from '../schema/identity.js';
import type { RepositoryFiles } from '../schema/repository.js';
import { matchFeatures } from '../versions/match.js';
import { type PlacedVersion, projectsOf, type StoredCommit, versionOf } from '../versions/projects.js';
import type { Dataset } from './dataset.js';

export interface ChangesRequest {
  /** `owner/name`. Without it, every repository that has the commits. */
  repo?: string;
  /** Stored commits, or their starts. Without them, the two newest. */
  commits?: readonly [old: string, fresh: string];
}

export interface Feature {
  /** The task at the new commit, or at the old one if it is gone. */
  id: string;
  feature_key: string;
  title: string;
  /** The new commit's folder under `repos/`. */
  dir: string;
}

export interface Changes {
  repositories: { name: string; subdir: string | null; dir: string; from: string; to: string }[];
  new: Feature[];
  changed: (Feature & { was: string; differs: (keyof Substance)[] })[];
  /** `refused` says why, where the new commit had it as a candidate. */
  gone: (Feature & { refused: string | null })[];
  unchanged: (Feature & { was: string })[];
}

type Titled = PlacedVersion & { title: string };
type Commit = StoredCommit<Titled>;

/** Compares features by their code and hidden tests. Variants are left out: they follow their originals. */
export async function findChanges(dataset: Dataset, request: ChangesRequest): Promise<Changes> {
  const tasks: Titled[] = [];
  for await (const task of dataset.eachTask())
    if (!task.variant) tasks.push({ ...versionOf(task), title: task.title });
  const projects = projectsOf(await dataset.repositories(), tasks);
  const changes: Changes = { repositories: [], new: [], changed: [], gone: [], unchanged: [] };
  for (const [old, fresh] of choosePairs(projects, request)) await compare(dataset, old, fresh, changes);
  return changes;
}

function choosePairs(all: readonly Commit[][], { repo, commits }: ChangesRequest): [Commit, Commit][] {
  const namesOf = (project: readonly Commit[]): string[] => project.map(({ repository }) => repository.name);
  const projects = all.filter(
    (project) => !repo || namesOf(project).some((name) => name.toLowerCase() === repo.toLowerCase()),
  );
  if (repo && projects.length === 0) {
    const names = unique(all.flatMap(namesOf)).join(', ') || 'none';
    throw new UsageError(`The dataset has no repository "${repo}". It has ${names}.`);
  }
  const pairs = projects.flatMap((project): [Commit, Commit][] => {
    const [old, fresh] = commits ? commits.map((start) => findCommit(project, start)) : project.slice(-2);
    return old && fresh ? [[old, fresh]] : [];
  });
  if (pairs.length > 0) return pairs;
  if (!commits) {
    throw new UsageError(
      `${repo ? `${repo} is not` : 'No repository is'} stored at two commits. "featcarve extract --update" adds the newest, and --prune deletes the others.`,
    );
  }
  const stored = projects.flat().map(({ repository: { name, commit } }) => `${name} ${commit.slice(0, 8)}`);
  throw new UsageError(
    [`No repository is stored at both ${commits.join(' and ')}. The dataset has:`, ...unique(stored)].join(
      '\n  ',
    ),
  );
}

function findCommit(project: readonly Commit[], start: string): Commit | undefined {
  const found = project.filter(({ repository }) => repository.commit.startsWith(start.toLowerCase()));
  if (found.length > 1) throw new UsageError(`Several commits start with "${start}". Give more of it.`);
  return found[0];
}

async function compare(dataset: Dataset, old: Commit, fresh: Commit, changes: Changes): Promise<void> {
  const { name, subdir, dir, commit } = fresh.repository;
  changes.repositories.push({ name, subdir, dir, from: old.repository.commit, to: commit });
  const feature = ({ id, feature_key, title }: Titled): Feature => ({ id, feature_key, title, dir });
  const [oldFiles, freshFiles] = [
    await dataset.repository(old.repository.dir),
    await dataset.repository(dir),
  ];
  async function read(repository: RepositoryFiles, { id }: Titled): Promise<Substance> {
    const files = await dataset.taskFiles(await dataset.task(id));
    return substanceOf(files.task, await taskTrees(repository, files));
  }

  const pairs = matchFeatures(old.tasks, fresh.tasks);
  for (const before of old.tasks) {
    const after = pairs.get(before.id);
    if (!after) {
      const candidate = freshFiles.candidates.find(({ feature, level }) => {
        const { id } = taskIdentity({ name, commit, feature, level, removed: [] });
        return featureName(id) === featureName(before.id);
      });
      changes.gone.push({ ...feature(before), refused: candidate?.reason ?? null });
      continue;
    }
    const [was, is] = [await read(oldFiles, before), await read(freshFiles, after)];
    const differs = (['code', 'tests'] as const).filter((part) => !isDeepStrictEqual(was[part], is[part]));
    if (differs.length > 0) changes.changed.push({ ...feature(after), was: before.id, differs });
    else changes.unchanged.push({ ...feature(after), was: before.id });
  }
  const kept = new Set(pairs.values());
  changes.new.push(...fresh.tasks.flatMap((task) => (kept.has(task) ? [] : feature(task))));
}
