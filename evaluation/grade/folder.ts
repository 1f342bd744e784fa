import { lstat, realpath } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { readEntry } from '../../tree/disk.js';
import { readFolder } from '../../tree/folder.js';
import type { Tree, TreeFile } from '../../tree/tree.js';

const STATEMENT = /^TASK(\.\d+)?\.md$/;

/**
 * What `git add --all` would record of a workspace, without asking its `.git`, which an agent may have
 * changed. The files of `tracked` count even where an ignore rule covers them.
 */
export async function readWorkspace(
  dir: string,
  tracked: ReadonlySet<string>,
  generated: Tree,
): Promise<Tree> {
  const root = await realpath(dir);
  const { tree } = await readFolder(root);
  const files = new Map([...tree].filter(([path]) => !STATEMENT.test(path) && !generated.has(path)));
  for (const path of tracked) {
    const file = tree.get(path) ?? (await readIgnored(join(root, path)));
    if (file) files.set(path, file);
  }
  return files;
}

async function readIgnored(path: string): Promise<TreeFile | undefined> {
  // A symlink on the way would lead us to a file of the host.
  if ((await realpath(dirname(path)).catch(() => undefined)) !== dirname(path)) return undefined;
  const stats = await lstat(path).catch(() => undefined);
  return stats?.isSymbolicLink() || stats?.isFile() ? readEntry(path, stats) : undefined;
}
