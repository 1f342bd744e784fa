import { checkout } from '../../dataset/checkout.js';
import { taskTrees } from '../../dataset/files/task-trees.js';
import type { Dataset } from '../../dataset/read/dataset.js';
import type { RepositoryFiles } from '../../dataset/schema/repository.js';
import type { Task } from '../../dataset/schema/task.js';
import type { Preparation } from '../../extractors/seam/agent-sandbox.js';
import { makeScratch, removeFolder } from '../../runtime/local/folders.js';
import { parentFolders, readTree, writeTree } from '../../tree/disk.js';
import { diffTrees } from '../../tree/patch.js';
import { applyEdits, editsBetween, type Tree } from '../../tree/tree.js';
import { startingTree } from '../grade/apply.js';
import { readWorkspace } from '../grade/folder.js';
import { layOver, withoutGit } from './overlay.js';
import { redact } from './secrets.js';
import type { Setup } from './setup.js';

export interface Workspace {
  /** All that the agent gets, `.git` too. */
  files: Tree;
  statement: string;
  warnings: string[];
  /** What the prediction is a diff against. */
  start: Tree;
  /** The solution's paths, which count even where an ignore rule covers them. */
  expected: string[];
  generated: Tree;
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
  const taskFiles = await dataset.taskFiles(task);
  const trees = await taskTrees(repository, taskFiles);
  const start = await startingTree(trees, taskFiles, options.visibleTests ?? null);
  return inScratch(async (dir) => {
    const { statement, warnings } = await checkout(dataset, task.id, dir, options);
    await layOver(dir, overlay, start);
    const { generated } = repository.environment;
    return {
      files: await readTree(dir),
      statement,
      warnings,
      start,
      expected: [...trees.solved.keys()],
      generated,
    };
  });
}

/** It compares files, so it matters neither what the agent committed nor what it did to `.git`. */
export async function diffOf(
  workspace: Workspace,
  final: FinalWorkspace,
  { overlay, secrets }: Setup,
): Promise<Buffer> {
  const { start, expected, generated, statement } = workspace;
  const forced = final.forced.filter((path) => final.files.has(path) && !generated.has(path));
  const tracked = new Set([...start.keys(), ...expected, ...forced]);
  const end = await inScratch(async (dir) => {
    await writeTree(dir, withoutGit(final.files));
    return readWorkspace(dir, tracked, generated);
  });
  const laid = new Set([statement, ...overlay.keys()]);
  const { made, changed } = final.preparation;
  const [prepared, needed] = [new Set(made), new Set(expected)];
  const touched = editsBetween(applyEdits(start, changed), end);
  const isPrepared = (path: string): boolean =>
    !touched.has(path) ||
    (!needed.has(path) && [path, ...parentFolders(path)].some((each) => prepared.has(each)));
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
