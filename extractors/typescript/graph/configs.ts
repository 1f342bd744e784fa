import { posix } from 'node:path';
import type { Node } from 'oxc-parser';
import type { Tree } from '../../../tree/tree.js';
import { entriesOf, fieldOf, readJson, stringsIn } from '../syntax/json.js';
import { textOf } from '../syntax/tree.js';

/** Specifiers, each with the paths that it may stand for. Both may have one `*`. */
export type PathMap = [pattern: string, targets: string[]][];

/** What a package.json says of the package's files. Paths start at the tree's root. */
export interface Package {
  folder: string;
  name: string | undefined;
  /** By subpath, such as `.` or `./calendar`. */
  exports: PathMap;
  imports: PathMap;
  programs: string[];
}

export function readPackages(tree: Tree): Package[] {
  return [...tree].flatMap(([path, { bytes }]) => {
    const isManifest = posix.basename(path) === 'package.json' && !path.includes('node_modules/');
    const root = isManifest ? readJson(bytes)?.root : undefined;
    if (!root) return [];
    const folder = posix.dirname(path);
    const pathsIn = (node: Node | undefined): string[] =>
      stringsIn(node).map((each) => posix.join(folder, each));
    const mapOf = (field: string, start: string): PathMap =>
      entriesOf(fieldOf(root, field)).flatMap(
        ([key, value]): PathMap => (key.startsWith(start) ? [[key, pathsIn(value)]] : []),
      );
    const subpaths = mapOf('exports', '.');
    const mains = ['source', 'exports', 'module', 'main'].flatMap((field) => pathsIn(fieldOf(root, field)));
    return {
      folder,
      name: textOf(fieldOf(root, 'name')),
      exports: subpaths.length > 0 ? subpaths : [['.', [...mains, posix.join(folder, 'index.js')]]],
      imports: mapOf('imports', '#'),
      programs: pathsIn(fieldOf(root, 'bin')),
    };
  });
}

/** The `paths` and the `baseUrl` of a tsconfig.json, and of the files that it extends. */
export function readAliases(tree: Tree, path: string): PathMap {
  const chain = [...configChain(tree, path, new Set())];
  const option = (name: string): { folder: string; value: Node } | undefined =>
    chain.flatMap(({ folder, root }) => {
      const value = fieldOf(fieldOf(root, 'compilerOptions'), name);
      return value ? { folder, value } : [];
    })[0];
  const [baseUrl, paths] = [option('baseUrl'), option('paths')];
  const base = baseUrl && posix.join(baseUrl.folder, textOf(baseUrl.value) ?? '.');
  const aliases = entriesOf(paths?.value).map(([pattern, value]): PathMap[number] => [
    pattern,
    stringsIn(value).map((target) => posix.join(base ?? paths?.folder ?? '.', target)),
  ]);
  return base === undefined ? aliases : [...aliases, ['*', [posix.join(base, '*')]]];
}

/** The nearest first. A file that only lists its `references` leaves the options to those. */
function* configChain(
  tree: Tree,
  path: string,
  seen: Set<string>,
): Generator<{ folder: string; root: Node }> {
  const found = [path, `${path}.json`, posix.join(path, 'tsconfig.json')].find((each) => tree.has(each));
  const file = found && !seen.has(found) ? tree.get(found) : undefined;
  const root = file && readJson(file.bytes)?.root;
  if (!found || !root) return;
  seen.add(found);
  const folder = posix.dirname(found);
  yield { folder, root };
  for (const other of [
    ...stringsIn(fieldOf(root, 'extends')).reverse(),
    ...stringsIn(fieldOf(root, 'references')),
  ])
    yield* configChain(tree, posix.join(folder, other), seen);
}

/** The paths that a specifier may stand for, those of the most exact pattern first. */
export function applyMap(map: PathMap, specifier: string): string[] {
  const fixedPart = (pattern: string): number => (pattern.includes('*') ? pattern.indexOf('*') : Infinity);
  return map
    .toSorted(([a], [b]) => Math.sign(fixedPart(b) - fixedPart(a)) || 0)
    .flatMap(([pattern, targets]) => {
      const [before = '', after] = pattern.split('*');
      if (after === undefined) return pattern === specifier ? targets : [];
      if (!specifier.startsWith(before) || !specifier.slice(before.length).endsWith(after)) return [];
      const middle = specifier.slice(before.length, specifier.length - after.length);
      return targets.map((target) => target.split('*').join(middle));
    });
}
