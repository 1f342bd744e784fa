import { appendFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { UsageError } from '../../base/errors.js';
import { readTree, writeTree } from '../../tree/disk.js';
import { gitBytes, isolatedContext } from '../../tree/git.js';
import { ignorePatterns } from '../../tree/gitignore.js';
import type { Tree } from '../../tree/tree.js';
import { IN_GIT_FOLDER } from '../workspace/listing.js';

export async function readOverlay(dir: string): Promise<Tree> {
  if (!(await stat(dir).catch(() => undefined))?.isDirectory())
    throw new UsageError(`There is no folder ${dir}. Give --overlay a folder of files for the workspace.`);
  const overlay = new Map([...(await readTree(dir))].filter(([path]) => !IN_GIT_FOLDER.test(path)));
  if (overlay.has('TASK.md'))
    throw new UsageError(`${dir} holds a TASK.md, which would replace the statement. Rename it.`);
  return overlay;
}

/** Also hides the files from git, so that the agent's `git clean` or `git restore` leaves them alone. */
export async function layOver(dir: string, overlay: Tree, tracked: Tree): Promise<void> {
  await writeTree(dir, overlay);
  const replaced = [...overlay.keys()].filter((path) => tracked.has(path));
  if (replaced.length > 0) {
    const list = Buffer.from(replaced.map((path) => `${path}\0`).join(''));
    await gitBytes(isolatedContext(dir), ['update-index', '--skip-worktree', '-z', '--stdin'], list);
  }
  await appendFile(join(dir, '.git/info/exclude'), ignorePatterns(overlay.keys()));
}
