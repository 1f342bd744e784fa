import { existsSync } from 'node:fs';
import { chmod, mkdir, readdir, realpath, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { cachePath } from '../../base/locations.js';
import { isOrphaned, ownedName } from '../../base/owner.js';
import { killLeftovers } from './leftovers.js';
import { findShortTemp } from './temp.js';

const TAG = '.made-by-featcarve';

/** Makes a folder that `clean` may remove. */
export async function makeTagged(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true });
  await writeFile(join(folder, TAG), '');
}

export function isTagged(folder: string): boolean {
  return existsSync(join(folder, TAG));
}

/** A new folder that only our user can enter. The next run removes it if this one is killed. */
export async function makeScratch(): Promise<string> {
  const folder = cachePath('sandboxes', ownedName());
  await mkdir(cachePath('sandboxes'), { recursive: true });
  await mkdir(folder, { mode: 0o700 });
  return realpath(folder);
}

/** Removes its temp folder first, which can be found only through this one's name. */
export async function removeScratch(folder: string): Promise<void> {
  const temp = await findShortTemp(folder);
  if (temp) await removeFolder(temp);
  await removeFolder(folder);
}

/** Removes a sandbox of another run, and ends what still runs in it. */
export async function removeSandbox(name: string): Promise<void> {
  await killLeftovers(name);
  await removeScratch(cachePath('sandboxes', name));
}

/** Removes the sandboxes of killed runs. Another run may be doing the same, so a failure is ignored. */
export async function removeOrphans(): Promise<void> {
  const orphans = (await namesIn(cachePath('sandboxes'))).filter(isOrphaned);
  for (const name of orphans) await removeSandbox(name).catch(() => {});
}

/** Also removes the read-only folders that tests leave behind. */
export async function removeFolder(folder: string): Promise<void> {
  try {
    await rm(folder, { recursive: true, force: true });
  } catch {
    await unlock(folder);
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

export function namesIn(folder: string): Promise<string[]> {
  return readdir(folder).catch(() => []);
}

async function unlock(folder: string): Promise<void> {
  // The failed removal may still be deleting other branches.
  await chmod(folder, 0o700).catch(() => {});
  for (const entry of await readdir(folder, { withFileTypes: true }).catch(() => [])) {
    if (entry.isDirectory()) await unlock(join(folder, entry.name));
  }
}
