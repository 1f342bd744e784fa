import { FeatcarveError, rescue } from '../base/errors.js';
import { parentFolders } from './disk.js';
import { type GitContext, GitRefusal, git, gitBytes } from './git.js';
import { commitTrees, readStoredTree, splitRecords, withScratchRepository } from './git-objects.js';
import { applyEdits, editsBetween, type Tree } from './tree.js';

const DIFF_FLAGS = ['-p', '--binary', '--full-index', '--no-renames'];

/** A patch that is malformed or was made for other files. */
export class PatchError extends FeatcarveError {
  override readonly name: string = 'PatchError';

  /** `reason` is in git's words. */
  constructor(readonly reason: string) {
    super(`The patch does not apply: ${reason}.`);
  }
}

/** A git patch from one tree to the other. The same trees always give the same bytes. */
export async function diffTrees(before: Tree, after: Tree): Promise<Buffer> {
  const changed = editsBetween(before, after);
  if (changed.size === 0) return Buffer.alloc(0);
  const isChanged = (path: string): boolean => changed.has(path);

  return withScratchRepository(async (context) => {
    await commitTrees(context, { before: select(before, isChanged), after: select(after, isChanged) });
    return gitBytes(context, ['diff-tree', ...DIFF_FLAGS, 'before', 'after']);
  });
}

export function applyPatch(tree: Tree, patch: Buffer): Promise<Tree> {
  return patchTree(tree, patch, []);
}

export function revertPatch(tree: Tree, patch: Buffer): Promise<Tree> {
  return patchTree(tree, patch, ['--reverse']);
}

async function patchTree(tree: Tree, patch: Buffer, flags: readonly string[]): Promise<Tree> {
  if (patch.toString('latin1').trim() === '') return tree;

  return withScratchRepository(async (context) => {
    const before = filesInTheWay(tree, await patchedPaths(context, patch));
    await commitTrees(context, { before });
    await gitBytes(context, ['read-tree', 'before']);
    await gitApply(context, ['--cached', ...flags], patch);
    const after = await readStoredTree(context, await git(context, ['write-tree']));
    return applyEdits(tree, editsBetween(before, after.tree));
  });
}

async function patchedPaths(context: GitContext, patch: Buffer): Promise<Set<string>> {
  // Git lists only the new name of a renamed file; in reverse, that is the old one.
  const forward = await gitApply(context, ['--numstat', '-z'], patch);
  const backward = await gitApply(context, ['--numstat', '-z', '--reverse'], patch);
  const records = splitRecords(Buffer.concat([forward, backward]));
  return new Set(records.map((record) => record.toString().replace(/^\S+\t\S+\t/, '')));
}

/** The files at, above and below these paths: all that git needs to judge the patch. */
function filesInTheWay(tree: Tree, paths: ReadonlySet<string>): Tree {
  const above = new Set([...paths, ...[...paths].flatMap(parentFolders)]);
  return select(tree, (path) => above.has(path) || parentFolders(path).some((folder) => paths.has(folder)));
}

function select(tree: Tree, wanted: (path: string) => boolean): Tree {
  return new Map([...tree].filter(([path]) => wanted(path)));
}

function gitApply(context: GitContext, flags: readonly string[], patch: Buffer): Promise<Buffer> {
  const applying = gitBytes(context, ['apply', '--whitespace=nowarn', ...flags], patch);
  return applying.catch(rescue(GitRefusal, ({ message }) => Promise.reject(new PatchError(message))));
}
