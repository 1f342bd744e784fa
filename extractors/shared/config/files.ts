import { posix } from 'node:path';
import type { Tree } from '../../../tree/tree.js';

/** The part of a repository that holds one project. Paths start at the repository's root, which is `.`. */
export interface ProjectFolder {
  tree: Tree;
  folder: string;
  /** Every file within the folder, sorted. */
  files: readonly string[];
}

/** Follows symlinks, and gives every line a plain `\n`. */
export function readText(tree: Tree, path: string, linksLeft = 8): string | undefined {
  const file = tree.get(path);
  if (file?.mode === 'symlink') {
    const target = joinPath(posix.dirname(path), file.bytes.toString());
    return linksLeft > 0 ? readText(tree, target, linksLeft - 1) : undefined;
  }
  // PowerShell's `pip freeze >` writes UTF-16.
  const encoding = file?.bytes[0] === 0xff && file.bytes[1] === 0xfe ? 'utf16le' : 'utf8';
  return file?.bytes
    .toString(encoding)
    .replace(/^\uFEFF/, '')
    .replace(/\r\n?/g, '\n');
}

/** Normalised, with no final slash. */
export function joinPath(...parts: string[]): string {
  return posix.join('.', ...parts).replace(/\/+$/, '');
}

export function isWithin(folder: string, path: string): boolean {
  return folder === '.' || path === folder || path.startsWith(`${folder}/`);
}

export function holdsPath(tree: Tree, path: string): boolean {
  return tree.has(path) || [...tree.keys()].some((file) => isWithin(path, file));
}

/** A path and every folder above it, innermost first, ending with `.`. */
export function withParents(path: string): string[] {
  return path === '.' ? [path] : [path, ...withParents(posix.dirname(path))];
}

/** The files directly in a folder whose names match. */
export function filesIn(tree: Tree, folder: string, name: RegExp): string[] {
  return [...tree.keys()].filter((path) => posix.dirname(path) === folder && name.test(posix.basename(path)));
}
