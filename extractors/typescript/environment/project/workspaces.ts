import { posix } from 'node:path';
import picomatch from 'picomatch';
import { parse as parseYaml } from 'yaml';
import { unique } from '../../../../base/collections.js';
import type { Tree } from '../../../../tree/tree.js';
import { isWithin, joinPath, readText, withParents } from '../../../shared/config/files.js';
import { stringAt, stringsAt } from '../../../shared/config/values.js';
import type { OwnPackage } from '../../settings/schema.js';
import { dependenciesOf, packageFolders, readManifest } from './manifest.js';

export const PNPM_WORKSPACE = 'pnpm-workspace.yaml';

/** The folders of the workspaces that the package in `root` lists. */
export function membersOf(tree: Tree, root: string): string[] {
  const manifest = readManifest(tree, root);
  const patterns = [
    ...stringsAt(manifest, 'workspaces'),
    ...stringsAt(manifest, 'workspaces', 'packages'),
    ...stringsAt(readYaml(tree, joinPath(root, PNPM_WORKSPACE)), 'packages'),
  ];
  const matcher = (globs: string[]): ((path: string) => boolean) =>
    picomatch(globs.map((glob) => joinPath(glob)).filter(Boolean), { dot: true });
  const isListed = matcher(patterns.filter((pattern) => !pattern.startsWith('!')));
  const isLeftOut = matcher(patterns.flatMap((pattern) => (pattern.startsWith('!') ? pattern.slice(1) : [])));
  return packageFolders(tree).filter((folder) => {
    const path = posix.relative(root, folder);
    return folder !== root && isWithin(root, folder) && isListed(path) && !isLeftOut(path);
  });
}

/** The folder in which a package is installed: that of the workspace that lists it, or else its own. */
export function installRootOf(tree: Tree, folder: string): string {
  return withParents(folder).findLast((root) => membersOf(tree, root).includes(folder)) ?? folder;
}

/** The root's package, its workspaces, and the folders that any of them names as a dependency. */
export function ownFolders(tree: Tree, root: string): string[] {
  const folders = new Set([root, ...membersOf(tree, root)]);
  for (const folder of folders)
    for (const path of localDependencies(tree, folder)) if (readManifest(tree, path)) folders.add(path);
  return [...folders];
}

/** The folders and archives that a package's dependencies name by path. */
export function localDependencies(tree: Tree, folder: string): string[] {
  const ranges = [...dependenciesOf(readManifest(tree, folder)).values()];
  const paths = ranges.flatMap((range) => /^(?:file:|link:|portal:|(?=\.\.?\/))(.+)$/.exec(range)?.[1] ?? []);
  return unique(paths.map((path) => joinPath(folder, path)));
}

export function ownPackages(tree: Tree, root: string): OwnPackage[] {
  return ownFolders(tree, root).flatMap((folder) => {
    const name = stringAt(readManifest(tree, folder), 'name');
    return name ? [{ name, folder }] : [];
  });
}

export function readYaml(tree: Tree, path: string): unknown {
  try {
    return parseYaml(readText(tree, path) ?? '', { logLevel: 'error' });
  } catch {
    return undefined;
  }
}
