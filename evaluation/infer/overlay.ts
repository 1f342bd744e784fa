import { appendFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { UsageError } from '../../base/errors.js';
import { readTree, writeTree } from '../../tree/disk.js';
import { gitBytes, isolatedContext } from '../../tree/git.js';
import type { Tree } from '../../tree/tree.js';

export function withoutGit(tree: Tree): Tree {
  return new Map([...tree].filter(([path]) => !/(^|\/)\.git(\/|$)/i.test(path)));
}

export async function readOverlay(dir: string): Promise<Tree> {
  if (!(await stat(dir).catch(() => undefined))?.isDirectory())
    throw new UsageError(`There is no folder ${dir}. Give --overlay a folder of files for the workspace.`);
  const overlay = withoutGit(await readTree(dir));
  if (overlay.has('TASK.md'))
    throw new UsageError(`${dir} holds a TASK.md, which would replace the statement. Rename it.`);
  return overlay;
}

/** It stays out of the agent's own `git status` too, so that no `git clean` or `git restore` takes it away. */
export async function layOver(dir: string, overlay: Tree, tracked: Tree): Promise<void> {
  await writeTree(dir, overlay);
  const paths = [...overlay.keys()];
  const replaced = paths.filter((path) => tracked.has(path));
  if (replaced.length > 0) {
    const list = Buffer.from(replaced.map((path) => `${path}\0`).join(''));
    await gitBytes(isolatedContext(dir), ['update-index', '--skip-worktree', '-z', '--stdin'], list);
  }
  const patterns = paths.map((path) => `/${path.replace(/[\\*?[ ]/g, '\\$&').replace(/[\r\n]/g, '?')}\n`);
  await appendFile(join(dir, '.git/info/exclude'), patterns.join(''));
}
