import { posix } from 'node:path';
import type { Node } from 'oxc-parser';
import type { Tree } from '../../../tree/tree.js';
import { filesIn } from '../../shared/config/files.js';
import { entriesOf, fieldOf, readJson } from '../syntax/json.js';
import { parse } from '../syntax/parse.js';
import { keyOf, textOf, unwrap, walk } from '../syntax/tree.js';
import type { PathMap } from './configs.js';

const SETTINGS = /^((vite|vitest|jest)\.config\.(\w+)|package\.json)$/;

/** Vite's `alias` and Jest's `moduleNameMapper` in a folder's settings, as far as they are written out. */
export function readRunnerAliases(tree: Tree, folder: string): PathMap {
  if (!tree.has(posix.join(folder, 'package.json'))) return [];
  const map: PathMap = [];
  for (const path of filesIn(tree, folder, SETTINGS)) {
    const root = rootOf(path, tree.get(path)?.bytes ?? Buffer.alloc(0));
    if (!root) continue;
    walk(root, (node) => {
      if (node.type !== 'Property') return;
      const key = keyOf(node.key, node.computed);
      if (key === 'alias') map.push(...viteAliases(unwrap(node.value), folder));
      if (key === 'moduleNameMapper') map.push(...jestAliases(unwrap(node.value), folder));
    });
  }
  return map;
}

function rootOf(path: string, bytes: Buffer): Node | undefined {
  if (!/alias|moduleNameMapper/.test(`${bytes}`)) return undefined;
  if (path.endsWith('.json')) return readJson(bytes)?.root;
  const parsed = parse(path, `${bytes}`);
  return parsed.status === 'parsed' ? parsed.program : undefined;
}

function viteAliases(value: Node, folder: string): PathMap {
  const listed = value.type === 'ArrayExpression' ? value.elements.map((each) => each ?? undefined) : [];
  const pairs = [
    ...entriesOf(value),
    ...listed.map((each) => [textOf(fieldOf(each, 'find')), fieldOf(each, 'replacement')] as const),
  ];
  return pairs.flatMap(([name, target]): PathMap => {
    // As in `resolve(__dirname, 'src', 'a')` and `new URL('./src/a', import.meta.url)`.
    const parts: string[] = [];
    if (target) walk(target, (node) => void parts.push(textOf(node) ?? ''));
    if (!name || !parts.some(Boolean)) return [];
    const path = posix.join(folder, ...parts);
    return [
      [name, [path]],
      [posix.join(name, '*'), [posix.join(path, '*')]],
    ];
  });
}

function jestAliases(value: Node, folder: string): PathMap {
  return entriesOf(value).flatMap(([expression, target]): PathMap => {
    const pattern = expression
      .replace(/^\^|\$$/g, '')
      .replace(/\(\.[*+]\)/, '*')
      .replace(/\\([./$])/g, '$1');
    const [, path] = /^<rootDir>\/?(.*)/.exec(textOf(target) ?? '') ?? [];
    return path === undefined ? [] : [[pattern, [posix.join(folder, path.replace('$1', '*'))]]];
  });
}
