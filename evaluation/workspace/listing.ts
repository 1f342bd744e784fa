import { lstatSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { readEntry } from '../../tree/disk.js';
import { readOrExplain } from '../../tree/folder.js';
import type { Tree, TreeFile } from '../../tree/tree.js';

/** A folder that untrusted code has written to. Sizes come first, so that nothing huge need be read. */
export interface Listing {
  /** Of each file and symlink outside `.git`, in bytes. */
  sizes: ReadonlyMap<string, number>;
  /** The paths that were added to git in spite of an ignore rule. */
  forced: readonly string[];
  read(paths: readonly string[]): Promise<Tree>;
}

export const IN_GIT_FOLDER = /(^|\/)\.git(\/|$)/i;

/** It follows no symlink, and does not ask the folder's `.git`, whose settings could run a program. */
export function listFolder(dir: string): Listing {
  const sizes = new Map<string, number>();
  const folders = [''];
  for (const folder of folders) {
    for (const name of readOrExplain(join(dir, folder), (path) => readdirSync(path)).sort()) {
      if (IN_GIT_FOLDER.test(name)) continue;
      // A name that is not UTF-8 is not found again.
      const stats = lstatSync(join(dir, folder, name), { throwIfNoEntry: false });
      if (stats?.isDirectory()) folders.push(`${folder}${name}/`);
      else if (stats?.isFile() || stats?.isSymbolicLink()) sizes.set(folder + name, stats.size);
    }
  }
  const readFile = (path: string): TreeFile => readEntry(path, lstatSync(path));
  return {
    sizes,
    forced: [],
    read: async (paths) => new Map(paths.map((path) => [path, readOrExplain(join(dir, path), readFile)])),
  };
}
