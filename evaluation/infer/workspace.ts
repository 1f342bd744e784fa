import { checkout } from '../../dataset/checkout.js';
import type { Dataset } from '../../dataset/read/dataset.js';
import type { RepositoryFiles } from '../../dataset/schema/repository.js';
import type { Task } from '../../dataset/schema/task.js';
import type { Preparation } from '../../extractors/seam/agent-sandbox.js';
import { makeScratch, removeFolder } from '../../runtime/local/folders.js';
import { parentFolders, readTree, writeTree } from '../../tree/disk.js';
import { diffTrees } from '../../tree/patch.js';
import { applyEdits, editsBetween, type Tree } from '../../tree/tree.js';
import { type UnpackedTask, unpackTask } from '../grade/apply.js';
import { readWorkspace } from '../grade/folder.js';
import { layOver, withoutGit } from './overlay.js';
import { redact } from './secrets.js';
import type { Setup } from './setup.js';

export interface Workspace extends UnpackedTask {
  /** All that the agent gets, `.git` too. */
  given: Tree;
  statement: string;
  warnings: string[];
}

/** What an agent leaves behind. */
export interface FinalWorkspace {
  files: Tree;
  /** The paths that it added to git in spite of an ignore rule. */
  forced: string[];
  /** What was there before it began, and so is not its work. */
  preparation: Preparation;
}

export async function prepareWorkspace(
  dataset: Dataset,
  repository: RepositoryFiles,
  task: Task,
  { options, overlay }: Setup,
): Promise<Workspace> {
  const unpacked = await unpackTask(dataset, repository, task, options.visibleTests ?? null);
  return inScratch(async (dir) => {
    const { statement, warnings } = await checkout(dataset, task.id, dir, options);
    await layOver(dir, overlay, unpacked.start);
    return { ...unpacked, given: await readTree(dir), statement, warnings };
  });
}

/** It compares files, so it matters neither what the agent committed nor what it did to `.git`. */
export async function diffOf(
  workspace: Workspace,
  final: FinalWorkspace,
  { overlay, secrets }: Setup,
): Promise<Buffer> {
  const { start, solved, generated, statement } = workspace;
  const forced = final.forced.filter((path) => final.files.has(path) && !generated.has(path));
  // The solution's paths count even where an ignore rule covers them.
  const tracked = new Set([...start.keys(), ...solved.keys(), ...forced]);
  const end = await inScratch(async (dir) => {
    await writeTree(dir, withoutGit(final.files));
    return readWorkspace(dir, tracked, generated);
  });
  const laid = new Set([statement, ...overlay.keys()]);
  const { made, changed } = final.preparation;
  const prepared = new Set(made);
  const touched = editsBetween(applyEdits(start, changed), end);
  const isPrepared = (path: string): boolean =>
    !touched.has(path) ||
    (!solved.has(path) && [path, ...parentFolders(path)].some((each) => prepared.has(each)));
  const edits = [...editsBetween(start, end)]
    .filter(([path]) => !isPrepared(path))
    .filter(([path]) => ![path, ...parentFolders(path)].some((each) => laid.has(each)))
    .map(([path, file]) => [path, file && { ...file, bytes: redact(file.bytes, secrets) }] as const);
  return diffTrees(start, applyEdits(start, new Map(edits)));
}

async function inScratch<T>(work: (dir: string) => Promise<T>): Promise<T> {
  const dir = await makeScratch();
  try {
    return await work(dir);
  } finally {
    await removeFolder(dir);
  }
}
