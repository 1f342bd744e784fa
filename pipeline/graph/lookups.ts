import { oncePer } from '../../base/once-per.js';
import type { Tree } from '../../tree/tree.js';
import type { EntryPoint } from './entry-points.js';
import type { Graph } from './graph.js';
import { findSpellings, type Spelling } from './spellings.js';

/** Where the source and its templates look a route up by name, as to build a link. No trace shows that, since the route does not run. */
export type Lookups = (entry: EntryPoint) => Spelling[];

export function findLookups(graph: Graph, tree: Tree): Lookups {
  const { codebase } = graph;
  const { routeLookup } = codebase.conventions;
  if (!routeLookup) return () => [];
  let all: Spelling[] | undefined;

  return oncePer(({ kind, node, group, registrations }: EntryPoint) => {
    if (kind !== 'route') return [];
    all ??= findSpellings(graph, tree, routeLookup.call).filter(
      ({ file }) => codebase.roleOf(file) !== 'test',
    );
    const given = registrations.flatMap(({ lookupNames }) => lookupNames ?? []);
    const route = { name: node.ownName, file: node.file, group: group?.ownName, given };
    return all.filter(({ text }) => routeLookup.means(text, route));
  });
}
