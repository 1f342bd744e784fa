import {
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  type Stats,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { basename, join } from 'node:path';
import { sum } from '../base/collections.js';
import { FeatcarveError, UsageError } from '../base/errors.js';
import { excess, type LIMITS } from '../base/size-limits.js';
import type { Tree, TreeFile } from './tree.js';

const CLAIM = '.featcarve-writing';

// Both directions use blocking calls: for small files, a trip through the thread pool costs more than the call.

/** Adds or replaces files. A symlink that is in the way is replaced, never followed. */
export async function writeTree(dir: string, tree: Tree): Promise<void> {
  checkPaths(tree);
  mkdirSync(dir, { recursive: true });
  const realFolders = new Set<string>();
  for (const [path, file] of tree) {
    for (const folder of parentFolders(path)) {
      if (!realFolders.has(folder)) makeFolder(join(dir, folder));
      realFolders.add(folder);
    }
    const target = join(dir, path);
    const old = lstatSync(target, { throwIfNoEntry: false });
    if (old) rmSync(target, { recursive: true });
    // Where the file system ignores case, that may have been a folder which we know by another name.
    if (old?.isDirectory()) realFolders.clear();
    if (file.mode === 'symlink') symlinkSync(file.bytes, target);
    else writeFileSync(target, file.bytes, { flag: 'wx', mode: file.mode === 'executable' ? 0o755 : 0o644 });
  }
}

/** Runs work that fills a new or empty folder, which no other process may be filling. If it fails, nothing is left behind. */
export async function fillFolder<T>(dir: string, fill: () => Promise<T>): Promise<T> {
  const created = mkdirSync(dir, { recursive: true });
  const claim = join(dir, CLAIM);
  const taken = new UsageError(`${dir} is not empty. Choose a new or empty folder.`);
  try {
    // Of two processes that both found the folder empty, only one can make this.
    mkdirSync(claim);
  } catch (error) {
    throw (error as NodeJS.ErrnoException).code === 'EEXIST' ? taken : error;
  }
  try {
    if (readdirSync(dir).length > 1) throw taken;
    return await fill().catch((error: unknown) => {
      const ours = created ? [dir] : readdirSync(dir).map((name) => join(dir, name));
      for (const entry of ours) rmSync(entry, { recursive: true, force: true });
      throw error;
    });
  } finally {
    rmSync(claim, { recursive: true, force: true });
  }
}

/** The files and symlinks under a folder; none if it is missing. */
export async function readTree(dir: string, limit: keyof typeof LIMITS = 'repository'): Promise<Tree> {
  try {
    const entries = [...walk(dir, '')];
    const problem = excess(sum(entries.map(([, { size }]) => size)), limit);
    if (problem) throw new FeatcarveError(`The folder ${basename(dir)} ${problem}.`);
    return new Map(entries.map(([path, stats]) => [path, readEntry(join(dir, path), stats)]));
  } catch (error) {
    const { code, path } = error as NodeJS.ErrnoException;
    if (path === dir && (code === 'ENOENT' || code === 'ENOTDIR')) return new Map();
    throw error;
  }
}

/** Refuses a tree with a path that leaves it, or that leads through one of its files or symlinks. */
export function checkPaths(tree: Tree): void {
  for (const path of tree.keys()) {
    checkPath(path);
    const file = parentFolders(path).find((folder) => tree.has(folder));
    if (file)
      throw new FeatcarveError(
        `The path ${JSON.stringify(path)} leads through the file ${JSON.stringify(file)}.`,
      );
  }
}

export function checkPath(path: string): void {
  if (path.includes('\0') || path.split('/').some((part) => part === '' || part === '.' || part === '..')) {
    throw new FeatcarveError(`The path ${JSON.stringify(path)} is not a plain path inside its folder.`);
  }
}

/** `a` and `a/b` for `a/b/c`. */
export function parentFolders(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}

function makeFolder(path: string): void {
  const old = lstatSync(path, { throwIfNoEntry: false });
  if (old?.isDirectory()) return;
  if (old) rmSync(path);
  mkdirSync(path, { recursive: true });
}

function* walk(dir: string, prefix: string): Generator<[string, Stats]> {
  for (const name of readdirSync(dir).sort()) {
    const stats = lstatSync(join(dir, name), { throwIfNoEntry: false });
    if (stats?.isDirectory()) yield* walk(join(dir, name), `${prefix}${name}/`);
    else if (stats?.isSymbolicLink() || stats?.isFile()) yield [prefix + name, stats];
  }
}

/** A file or a symlink, as `lstat` found it. */
export function readEntry(path: string, stats: Stats): TreeFile {
  if (stats.isSymbolicLink()) return { bytes: readlinkSync(path, 'buffer'), mode: 'symlink' };
  return { bytes: readFileSync(path), mode: stats.mode & 0o100 ? 'executable' : 'file' };
}
