import { posix } from 'node:path';
import { groupBy } from '../../base/collections.js';
import { oncePer } from '../../base/once-per.js';
import type { Tree } from '../../tree/tree.js';
import { isDocument } from './documents.js';
import type { EntryPoint } from './entry-points.js';
import type { Graph, Node } from './graph.js';

/**
 * The definitions that look a route up by its name, as to build a link, or that name a template which does. Undefined
 * stands for a template that none names. No trace shows a look-up, since the route does not run.
 */
export type Lookups = (entry: EntryPoint) => (Node | undefined)[];

const TEMPLATE_NAME = /["']([\w./-]+\.\w+)["']/g;
const MAX_BYTES = 1 << 20;

interface Spelling {
  text: string;
  file: string;
  line: number;
}

export function findLookups({ codebase, nodes }: Graph, tree: Tree): Lookups {
  const { routeLookup } = codebase.conventions;
  if (!routeLookup) return () => [];
  const scan = oncePer(() => {
    const texts = [...tree]
      .filter(([file]) => codebase.roleOf(file) !== 'test' && !isDocument(file))
      .filter(([, { bytes }]) => bytes.length <= MAX_BYTES && !bytes.includes(0))
      .map(([file, { bytes }]) => ({ file, content: bytes.toString() }));
    const all = (pattern: RegExp): Spelling[] =>
      texts.flatMap(({ file, content }) => spellings(file, content, pattern));
    return {
      byName: all(routeLookup.call),
      templates: groupBy(all(TEMPLATE_NAME), ({ text }) => posix.basename(text)),
    };
  });

  function ownersOf({ file, line }: Spelling, seen: Set<string>): (Node | undefined)[] {
    const node = nodes.get(codebase.locate({ file, line, name: '' }) ?? '');
    if (node) return [node];
    if (seen.has(file)) return [];
    seen.add(file);
    const alike = scan().templates.get(posix.basename(file)) ?? [];
    const naming = alike.filter(({ text }) => `/${file}`.endsWith(`/${text}`));
    return naming.length > 0 ? naming.flatMap((each) => ownersOf(each, seen)) : [undefined];
  }

  return ({ kind, node, group, registrations }) => {
    if (kind !== 'route') return [];
    const given = registrations.flatMap(({ entry }) => entry?.lookupNames ?? []);
    const route = { name: node.ownName, file: node.file, group: group?.ownName, given };
    const { byName } = scan();
    const seen = new Set<string>();
    return byName
      .filter(({ text }) => routeLookup.means(text, route))
      .flatMap((each) => ownersOf(each, seen));
  };
}

function spellings(file: string, content: string, pattern: RegExp): Spelling[] {
  let [line, counted] = [1, 0];
  return [...content.matchAll(pattern)].map(({ 1: text = '', index }) => {
    line += content.slice(counted, index).split('\n').length - 1;
    counted = index;
    return { text, file, line };
  });
}
