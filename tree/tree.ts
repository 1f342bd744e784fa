import { createHash } from 'node:crypto';
import { sum } from '../base/collections.js';
import { FeatcarveError } from '../base/errors.js';
import { excess } from '../base/size-limits.js';

export interface TreeFile {
  /** For a symlink, its target. */
  readonly bytes: Buffer;
  readonly mode: 'file' | 'executable' | 'symlink';
}

/** A folder in memory, keyed by relative paths with forward slashes. */
export type Tree = ReadonlyMap<string, TreeFile>;

/** Changes to a tree: new content for a path, or null to delete it. */
export type Edits = ReadonlyMap<string, TreeFile | null>;

export function textFile(text: string): TreeFile {
  return { bytes: Buffer.from(text), mode: 'file' };
}

export function applyEdits(tree: Tree, ...layers: Edits[]): Tree {
  const edited = new Map(tree);
  for (const [path, file] of layers.flatMap((edits) => [...edits])) {
    if (file) edited.set(path, file);
    else edited.delete(path);
  }
  return edited;
}

/** The edits that turn one tree into another. */
export function editsBetween(before: Tree, after: Tree): Edits {
  const edits = new Map<string, TreeFile | null>();
  for (const path of before.keys()) if (!after.has(path)) edits.set(path, null);
  for (const [path, file] of after) {
    const old = before.get(path);
    if (old !== file && !(old?.mode === file.mode && old.bytes.equals(file.bytes))) edits.set(path, file);
  }
  return edits;
}

/** The same files, moved into a folder. */
export function nestTree(folder: string, tree: Tree): Tree {
  return new Map([...tree].map(([path, file]) => [`${folder}/${path}`, file]));
}

/** The files under a folder, by their paths from there. */
export function unnestTree(folder: string, tree: Tree): Tree {
  const inside = [...tree].filter(([path]) => path.startsWith(`${folder}/`));
  return new Map(inside.map(([path, file]) => [path.slice(folder.length + 1), file]));
}

export function hashTree(tree: Tree): string {
  const hash = createHash('sha256');
  for (const [path, { bytes, mode }] of [...tree].sort(([a], [b]) => (a < b ? -1 : 1))) {
    hash.update(`${path}\0${mode}\0${bytes.length}\0`).update(bytes);
  }
  return hash.digest('hex');
}

/** Refuses files that are too large to be held as a tree, before any is read. */
export function checkSize(files: readonly { path: string; size: number }[]): void {
  const problem = excess(sum(files.map(({ size }) => size)), 'repository');
  if (!problem) return;
  const { path } = files.reduce((largest, file) => (file.size > largest.size ? file : largest));
  throw new FeatcarveError(`The source ${problem}. Leave out data files, such as ${path}.`);
}
