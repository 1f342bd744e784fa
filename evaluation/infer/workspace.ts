import { excess } from '../../base/size-limits.js';
import { type CheckoutOptions, checkout } from '../../dataset/checkout.js';
import type { Dataset } from '../../dataset/read/dataset.js';
import type { RepositoryFiles } from '../../dataset/schema/repository.js';
import type { Task } from '../../dataset/schema/task.js';
import type { AgentSandbox, Preparation } from '../../extractors/seam/agent-sandbox.js';
import { makeScratch, removeFolder } from '../../runtime/local/folders.js';
import { parentFolders, readTree } from '../../tree/disk.js';
import { diffTrees } from '../../tree/patch.js';
import { applyEdits, editsBetween, type Tree } from '../../tree/tree.js';
import { type UnpackedTask, unpackTask } from '../grade/apply.js';
import { listSandboxFolder } from '../workspace/sandbox-listing.js';
import { OversizedError, readWorkspace } from '../workspace/solution.js';
import { layOver } from './overlay.js';
import { redact, type SecretValues } from './secrets.js';

export interface Workspace extends UnpackedTask {
  /** All that the agent gets, `.git` too. */
  given: Tree;
  statement: string;
  warnings: string[];
}

/** An agent's work, as a diff against the workspace's commit. */
export interface WorkspacePatch {
  patch: Buffer;
  /** New source files that an ignore rule covers, and that the solution does not refer to. */
  dropped: string[];
  /** Why the work cannot be graded, which is the agent's failure. The patch is then empty. */
  refused?: string;
}

interface Additions {
  overlay?: Tree;
  secrets?: SecretValues;
}

export async function prepareWorkspace(
  dataset: Dataset,
  repository: RepositoryFiles,
  task: Task,
  { options, overlay = new Map() }: { options: CheckoutOptions; overlay?: Tree },
): Promise<Workspace> {
  const unpacked = await unpackTask(dataset, repository, task, options.visibleTests ?? null);
  const dir = await makeScratch();
  try {
    const { statement, warnings } = await checkout(dataset, task.id, dir, options);
    await layOver(dir, overlay, unpacked.start);
    return { ...unpacked, given: await readTree(dir), statement, warnings };
  } finally {
    await removeFolder(dir);
  }
}

/**
 * Reads a workspace back, and leaves it as it is. It compares files, so it matters neither what the agent committed
 * nor what it did to `.git`. `preparation` is what `layOut` gave.
 */
export async function readPatch(
  agentSandbox: Pick<AgentSandbox, 'sandbox' | 'folder'>,
  workspace: Omit<Workspace, 'given'>,
  preparation: Preparation,
  additions: Additions = {},
): Promise<WorkspacePatch> {
  try {
    return await diffOf(agentSandbox, workspace, preparation, additions);
  } catch (error) {
    if (!(error instanceof OversizedError)) throw error;
    return { patch: Buffer.alloc(0), dropped: [], refused: error.message };
  }
}

async function diffOf(
  { sandbox, folder }: Pick<AgentSandbox, 'sandbox' | 'folder'>,
  workspace: Omit<Workspace, 'given'>,
  { made, changed }: Preparation,
  { overlay = new Map(), secrets = {} }: Additions,
): Promise<WorkspacePatch> {
  const { start, solved, statement } = workspace;
  const isUnder = (roots: ReadonlySet<string>, path: string): boolean =>
    [path, ...parentFolders(path)].some((each) => roots.has(each));
  const [prepared, laid] = [new Set(made), new Set([statement, ...overlay.keys()])];
  const isPrepared = (path: string): boolean => !solved.has(path) && isUnder(prepared, path);

  const listing = await listSandboxFolder(sandbox, folder);
  const sizes = new Map([...listing.sizes].filter(([path]) => !isPrepared(path)));
  const before = applyEdits(start, changed);
  const { files, dropped } = await readWorkspace({ ...listing, sizes }, { ...workspace, start: before });
  const edits = [...editsBetween(before, files)]
    .filter(([path]) => !isPrepared(path) && !isUnder(laid, path))
    .map(([path, file]) => [path, file && { ...file, bytes: redact(file.bytes, secrets) }] as const);

  const patch = await diffTrees(start, applyEdits(start, new Map(edits)));
  const problem = excess(patch.length, 'patch');
  if (problem) throw new OversizedError(`The patch ${problem}.`);
  return { patch, dropped: dropped.filter((path) => !laid.has(path)) };
}
