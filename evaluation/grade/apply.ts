import { rescue } from '../../base/errors.js';
import { excess } from '../../base/size-limits.js';
import { type TaskTrees, taskTrees } from '../../dataset/files/task-trees.js';
import type { Dataset } from '../../dataset/read/dataset.js';
import type { RepositoryFiles } from '../../dataset/schema/repository.js';
import type { Task, TaskFiles } from '../../dataset/schema/task.js';
import { applyPatch, PatchError } from '../../tree/patch.js';
import { applyEdits, type Edits, editsBetween, type Tree } from '../../tree/tree.js';
import type { Solution } from '../plan/plan.js';
import type { RunSettings } from '../run/settings.js';
import { listFolder } from '../workspace/listing.js';
import { OversizedError, readWorkspace } from '../workspace/solution.js';
import { findEscape } from './escape.js';

/** A task with all its trees in memory. */
export interface UnpackedTask extends TaskTrees {
  files: TaskFiles;
  /** The tracked files of the agent's workspace, which a prediction is a diff against. */
  start: Tree;
  generated: Tree;
}

type Applied = { status: 'applied'; edits: Edits } | { status: 'not-applied'; reason: string };

const NEWLINE = Buffer.from('\n');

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
  { start, solved, generated, files }: UnpackedTask,
  solution: Exclude<Solution, { kind: 'missing' }>,
): Promise<Applied> {
  const tooLarge = solution.kind === 'patch' && excess(solution.patch.length, 'patch');
  if (tooLarge) return { status: 'not-applied', reason: `The patch ${tooLarge}.` };
  const reading =
    solution.kind === 'folder'
      ? readWorkspace(listFolder(solution.dir), { start, solved, generated }).then(
          (workspace) => workspace.files,
          rescue(OversizedError, (error) => error),
        )
      : applyPatch(start, solution.kind === 'gold' ? files.goldPatch : terminated(solution.patch));
  const tree = await reading.catch(rescue(PatchError, (error) => error));
  if (tree instanceof Error) return { status: 'not-applied', reason: tree.message };
  const edits = editsBetween(start, tree);
  const problem = findEscape(applyEdits(start, edits), edits);
  return problem
    ? { status: 'not-applied', reason: `It cannot be written: ${problem}.` }
    : { status: 'applied', edits };
}

/** Shells and JSON writers trim a patch's last newline, without which git calls it corrupt. */
function terminated(patch: Buffer): Buffer {
  return patch.subarray(-1).equals(NEWLINE) ? patch : Buffer.concat([patch, NEWLINE]);
}
