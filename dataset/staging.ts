import { existsSync, renameSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { writeTree } from '../tree/disk.js';
import type { Tree } from '../tree/tree.js';

// Folders are built in a hidden one inside the dataset, on the same file system, and then renamed.

const PREFIX = '.featcarve-staging-';
const ABANDONED_AFTER_MS = 60 * 60 * 1000;

export function isStaging(name: string): boolean {
  return name.startsWith(PREFIX);
}

export async function withStaging(root: string, use: (staging: string) => Promise<void>): Promise<void> {
  const staging = await mkdtemp(join(root, PREFIX));
  try {
    await use(staging);
  } finally {
    await rm(staging, { recursive: true, force: true });
  }
}

/** Puts a folder in place of what was there. Nobody ever sees a part of either. */
export function replaceFolder(root: string, path: string, content: Tree): Promise<void> {
  return withStaging(root, async (staging) => {
    const [target, fresh, old] = [join(root, path), join(staging, 'new'), join(staging, 'old')];
    await mkdir(fresh);
    await writeTree(fresh, content);
    await mkdir(dirname(target), { recursive: true });
    // Synchronous, so that no signal handler can run between the two renames.
    if (existsSync(target)) renameSync(target, old);
    try {
      renameSync(fresh, target);
    } catch (error) {
      if (existsSync(old) && !existsSync(target)) renameSync(old, target);
      throw error;
    }
  });
}

export function removeFolder(root: string, path: string): Promise<void> {
  return withStaging(root, async (staging) => {
    if (existsSync(join(root, path))) renameSync(join(root, path), join(staging, 'old'));
  });
}

/** Removes what killed runs left behind. A recent folder may belong to a run that is still going. */
export async function sweepStaging(root: string): Promise<void> {
  for (const name of (await readdir(root)).filter(isStaging)) {
    const stats = await stat(join(root, name)).catch(() => undefined);
    const isAbandoned = stats && Date.now() - stats.mtimeMs > ABANDONED_AFTER_MS;
    if (isAbandoned) await rm(join(root, name), { recursive: true, force: true });
  }
}
