import { rescue } from '../../base/errors.js';
import { type TaskTrees, taskTrees } from '../../dataset/files/task-trees.js';
import type { Dataset } from '../../dataset/read/dataset.js';
import type { RepositoryFiles } from '../../dataset/schema/repository.js';
import type { Task, TaskFiles } from '../../dataset/schema/task.js';
import { applyPatch } from '../../tree/patch.js';
import { type Edits, editsBetween, type Tree } from '../../tree/tree.js';
import type { Solution } from '../plan/plan.js';
import type { RunSettings } from '../run/settings.js';
import { listFolder } from '../workspace/listing.js';
import { OversizedError, readWorkspace } from '../workspace/solution.js';
import { findUnwritable, withoutLeavingLinks } from './escape.js';
import { readPatch } from './read-patch.js';

/** A task with all its trees in memory. */
export interface UnpackedTask extends TaskTrees {
  files: TaskFiles;
  /** The tracked files of the agent's workspace, which a prediction is a diff against. */
  start: Tree;
  generated: Tree;
}

type Applied =
  { status: 'applied'; edits: Edits; litter: string[] } | { status: 'not-applied'; reason: string };

export async function unpackTask(
  dataset: Dataset,
  repository: RepositoryFiles,
  task: Task,
  visible: RunSettings['visible_tests'],
): Promise<UnpackedTask> {
  const files = await dataset.taskFiles(task);
  const trees = await taskTrees(repository, files);
  let start = visible === 'all' ? trees.withTests : trees.workspace;
  if (visible === 'sample') start = await applyPatch(start, files.samplePatch);
  return { ...trees, files, start, generated: repository.environment.generated };
}

/** What a solution changes. Nothing touches the disk, so no patch can reach outside. */
export async function applySolution(
  unpacked: UnpackedTask,
  solution: Exclude<Solution, { kind: 'missing' }>,
): Promise<Applied> {
  const { start } = unpacked;
  const read = await readSolution(unpacked, solution);
  if ('refused' in read) return { status: 'not-applied', reason: read.refused };
  const all = editsBetween(start, read.tree);
  const edits = withoutLeavingLinks(start, all);
  const problem = findUnwritable(edits);
  if (problem) return { status: 'not-applied', reason: `It cannot be written: ${problem}.` };
  const links = [...all.keys()].filter((path) => !edits.has(path));
  return { status: 'applied', edits, litter: [...read.litter, ...links] };
}

async function readSolution(
  { start, solved, generated, files }: UnpackedTask,
  solution: Exclude<Solution, { kind: 'missing' }>,
): ReturnType<typeof readPatch> {
  if (solution.kind !== 'folder')
    return readPatch(start, solved, solution.kind === 'gold' ? files.goldPatch : solution.patch);
  return readWorkspace(listFolder(solution.dir), { start, solved, generated }).then(
    ({ files: tree, dropped }) => ({ tree, litter: dropped }),
    rescue(OversizedError, ({ message }) => ({ refused: message })),
  );
}
