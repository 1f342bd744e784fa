import { applyPatch, PatchError, revertPatch } from '../../tree/patch.js';
import type { Tree } from '../../tree/tree.js';
import { TASK_FILES, TASKS } from '../schema/layout.js';
import type { RepositoryFiles } from '../schema/repository.js';
import type { TaskFiles } from '../schema/task.js';
import { damaged } from './stored-file.js';
import { sourceOf } from './variant-project.js';

/** The tracked files of a task in its three states. Generated files are not among them. */
export interface TaskTrees {
  /** What an agent gets. */
  workspace: Tree;
  /** The workspace with `tests.patch`. */
  withTests: Tree;
  /** The workspace with both patches. */
  solved: Tree;
}

/** Only the source is stored. At level 1 the other states are found by undoing the patches. */
export async function taskTrees(
  repository: Pick<RepositoryFiles, 'source'>,
  files: TaskFiles,
): Promise<TaskTrees> {
  if (files.task.level === 2) {
    const withTests = await patched(applyPatch, new Map(), files, 'testsPatch');
    const solved = await patched(applyPatch, withTests, files, 'goldPatch');
    return { workspace: new Map(), withTests, solved };
  }
  const solved = await sourceOf(repository.source, files);
  const withTests = await patched(revertPatch, solved, files, 'goldPatch');
  return { workspace: await patched(revertPatch, withTests, files, 'testsPatch'), withTests, solved };
}

/** Applies or reverts one of a task's patches. One that does not fit is a damaged file. */
export async function patched(
  apply: typeof applyPatch,
  tree: Tree,
  files: TaskFiles,
  patch: 'goldPatch' | 'testsPatch' | 'samplePatch',
): Promise<Tree> {
  try {
    return await apply(tree, files[patch]);
  } catch (error) {
    if (!(error instanceof PatchError)) throw error;
    const path = `${TASKS}/${files.task.id}/${TASK_FILES[patch]}`;
    const target = patch === 'samplePatch' ? 'workspace' : 'source';
    throw damaged(path, `it does not fit the ${target} (${error.reason})`);
  }
}
