import { applyEdits, editsBetween, hashTree, nestTree, type Tree, unnestTree } from '../../tree/tree.js';
import { TASKS, VARIANT_FILES } from '../schema/layout.js';
import type { RepositoryFiles } from '../schema/repository.js';
import type { Task, TaskFiles, VariantFiles } from '../schema/task.js';
import { damaged } from './stored-file.js';
import { compress, expand, safe } from './tree-archive.js';

// A variant's project is kept in its task's folder, as the difference from its repository.

type Project = Pick<RepositoryFiles, 'source' | 'environment' | 'baseline'>;

const [SOURCE, GENERATED] = ['source', 'generated'];

export async function packProject(
  original: Tree,
  { source, environment, baseline }: Project,
  controlTests: readonly string[],
): Promise<Pick<VariantFiles, 'project' | 'archive'>> {
  const edits = editsBetween(original, source);
  const removed = [...edits].flatMap(([path, file]) => (file ? [] : path)).sort();
  const changed = applyEdits(new Map(), edits);
  const files = applyEdits(nestTree(SOURCE, changed), nestTree(GENERATED, environment.generated));
  return {
    project: {
      format: 1,
      removed,
      files: hashTree(files),
      environment: environment.settings,
      baseline,
      control_tests: [...controlTests],
    },
    archive: await compress(files),
  };
}

/** The source that a task was cut from. `source` is its repository's, or what this gave before. */
export async function sourceOf(source: Tree, { task, variant }: TaskFiles): Promise<Tree> {
  return variant ? (await unpack(source, task, variant)).source : source;
}

/** A repository as one of its tasks sees it. Only for a variant is that not the repository itself. */
export async function seenBy(
  repository: RepositoryFiles,
  { task, variant }: TaskFiles,
): Promise<RepositoryFiles> {
  if (!variant) return repository;
  const { source, generated } = await unpack(repository.source, task, variant);
  const { environment: settings, baseline } = variant.project;
  const environment = { settings, lock: repository.environment.lock, generated };
  return { source, environment, baseline, candidates: repository.candidates };
}

/** Tasks with the same key have one source and one environment. */
export function projectKey({
  id,
  repo,
  level,
  variant,
}: Pick<Task, 'id' | 'repo' | 'level' | 'variant'>): string {
  return variant ? id : `${repo.dir} ${level}`;
}

async function unpack(
  original: Tree,
  { id }: Task,
  { project, archive }: VariantFiles,
): Promise<{ source: Tree; generated: Tree }> {
  const place = `${TASKS}/${id}/${VARIANT_FILES.archive}`;
  const files = await expand(archive, place);
  if (hashTree(files) !== project.files) throw damaged(place, 'it is not the one that was verified');
  const removed = new Map(project.removed.map((path) => [path, null]));
  return {
    source: safe(applyEdits(original, removed, unnestTree(SOURCE, files)), place),
    generated: safe(unnestTree(GENERATED, files), place),
  };
}
