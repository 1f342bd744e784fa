import { existsSync, renameSync } from 'node:fs';
import { mkdir, readdir, rename, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { holding } from '../../base/lock.js';
import { isOrphaned, ownedName } from '../../base/owner.js';
import { readTree, writeTree } from '../../tree/disk.js';
import { applyEdits, type Edits, editsBetween, type Tree } from '../../tree/tree.js';
import { TASKS } from '../schema/layout.js';

// Files are written in a hidden folder inside the dataset, on the same file system, and then renamed.

const STAGING = '.featcarve-staging-';
const LOCK = '.featcarve-lock-';
/** Holds the old folder while the new one is renamed into place. */
const REPLACED = 'replaced';
const ABANDONED_AFTER_MS = 60 * 60 * 1000;

export function isTemporary(name: string): boolean {
  return name.startsWith(STAGING) || name.startsWith(LOCK);
}

/** Runs work while nobody else changes the dataset, on this machine or on another that shares the folder. */
export function exclusively<T>(
  root: string,
  signal: AbortSignal | undefined,
  work: () => Promise<T>,
): Promise<T> {
  return holding({ folder: root, prefix: LOCK }, signal, async () => {
    await recover(root);
    return work();
  });
}

export async function withStaging(root: string, use: (staging: string) => Promise<void>): Promise<void> {
  const staging = join(root, STAGING + ownedName());
  await mkdir(staging);
  try {
    await use(staging);
  } finally {
    await rm(staging, { recursive: true, force: true });
  }
}

/** Puts a folder in place of what was there. Nobody ever sees a part of either. */
export async function replaceFolder(root: string, path: string, content: Tree): Promise<void> {
  const edits = editsBetween(await readTree(join(root, path)), content);
  if (edits.size > 1) await swap(root, path, content);
  else await editFiles(root, path, edits);
}

/** For a folder that must never be missing. Deletes files first, then writes the others in the tree's order. */
export async function updateFolder(root: string, path: string, content: Tree): Promise<void> {
  const target = join(root, path);
  if (existsSync(target)) await editFiles(root, path, editsBetween(await readTree(target), content));
  else await swap(root, path, content);
}

/** Writes all files before it renames any into place, so that a full disk changes nothing. */
export async function editFiles(root: string, path: string, edits: Edits): Promise<void> {
  if (edits.size === 0) return;
  await withStaging(root, async (staging) => {
    await writeTree(staging, applyEdits(new Map(), edits));
    for (const [name, file] of edits) {
      const target = join(root, path, name);
      const isFolder = (await stat(target).catch(() => undefined))?.isDirectory();
      if (!file || isFolder) await rm(target, { recursive: true, force: true });
      if (!file) continue;
      await mkdir(dirname(target), { recursive: true });
      await rename(join(staging, name), target);
    }
  });
}

function swap(root: string, path: string, content: Tree): Promise<void> {
  return withStaging(root, async (staging) => {
    const [target, fresh, old] = [join(root, path), join(staging, 'new'), join(staging, REPLACED, path)];
    await writeTree(fresh, content);
    for (const folder of [target, old]) await mkdir(dirname(folder), { recursive: true });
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
    if (existsSync(join(root, path))) renameSync(join(root, path), join(staging, 'removed'));
  });
}

/** Puts back a task whose replacement was killed between its two renames, and removes what killed runs left. */
async function recover(root: string): Promise<void> {
  for (const name of (await readdir(root)).filter((each) => each.startsWith(STAGING))) {
    const staging = join(root, name);
    if (existsSync(join(staging, 'new'))) await putBack(join(staging, REPLACED, TASKS), join(root, TASKS));

    // A recent one may belong to a command that needs no lock.
    const stats = await stat(staging).catch(() => undefined);
    const isOld = stats && Date.now() - stats.mtimeMs > ABANDONED_AFTER_MS;
    if (isOld || isOrphaned(name.slice(STAGING.length))) await rm(staging, { recursive: true, force: true });
  }
}

async function putBack(replaced: string, tasks: string): Promise<void> {
  const ids = existsSync(replaced) ? await readdir(replaced) : [];
  for (const id of ids) if (!existsSync(join(tasks, id))) await rename(join(replaced, id), join(tasks, id));
}
