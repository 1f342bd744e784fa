import { posix } from 'node:path';
import type { Tree } from '../../../../tree/tree.js';
import { joinPath, readText, withParents } from '../../../shared/config/files.js';
import { type ConfigTable, entriesAt, isTable } from '../../../shared/config/values.js';

export const MANIFEST = 'package.json';
export const DEPENDENCY_KEYS = ['dependencies', 'devDependencies', 'optionalDependencies'] as const;

/** A folder's `package.json`. None where it is missing or is no JSON object. */
export function readManifest(tree: Tree, folder: string): ConfigTable | undefined {
  try {
    const value: unknown = JSON.parse(readText(tree, joinPath(folder, MANIFEST)) ?? '');
    return isTable(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** The folders with a `package.json`, apart from installed packages that were committed. */
export function packageFolders(tree: Tree): string[] {
  return [...tree.keys()]
    .filter((path) => posix.basename(path) === MANIFEST && !/(^|\/)node_modules\//.test(path))
    .map((path) => posix.dirname(path))
    .sort();
}

/** The folder of the package that a command in `folder` belongs to. */
export function nearestPackage(tree: Tree, folder: string): string | undefined {
  if (folder.startsWith('..') || folder.startsWith('/')) return undefined;
  return withParents(folder).find((each) => tree.has(joinPath(each, MANIFEST)));
}

/** The versions that a manifest asks for, by name. */
export function dependenciesOf(manifest: ConfigTable | undefined): Map<string, string> {
  const entries = DEPENDENCY_KEYS.flatMap((key) => entriesAt(manifest, key));
  return new Map(entries.flatMap(([name, range]) => (typeof range === 'string' ? [[name, range]] : [])));
}
