import { groupBy } from '../../base/collections.js';
import { type Graph, type Node, withHolders, withMembers } from '../graph/graph.js';
import { type Anchor, canAnchor } from './anchors.js';
import type { ArrivalOf } from './arrivals.js';
import { connectedParts, isHub, isReal } from './kinship.js';

/** What one commit added, in whichever files and classes. */
export function commitAnchors(graph: Graph, arrivalOf: ArrivalOf): Anchor[] {
  const arrived = outermostWhere(graph, (node) => arrivalOf(node) !== undefined);
  return [...groupBy(arrived, arrivalOf).values()].flatMap((nodes) =>
    linkedGroups(nodes, 'it was added in the same commit as the rest'),
  );
}

/** What was added since a day, in however many commits. */
export function recentAnchors(graph: Graph, isRecent: (node: Node) => boolean, since: string): Anchor[] {
  return linkedGroups(outermostWhere(graph, isRecent), `it was added on or after ${since}, like the rest`);
}

function outermostWhere(graph: Graph, holds: (node: Node) => boolean): Node[] {
  return [...graph.nodes.values()].filter(
    (node) => node.role === 'source' && holds(node) && !withHolders(node.holder).some(holds),
  );
}

/** One commit may hold several changes, so only definitions that use one another go together. */
function linkedGroups(all: readonly Node[], reason: string): Anchor[] {
  const nodes = all.filter((node) => node.kind !== 'value' && !isHub(node));
  const among = new Set(nodes);
  const neighbours = (node: Node): Node[] =>
    withMembers(node)
      .flatMap(({ uses, users }) => [...uses, ...users])
      .filter((link) => isReal(link) || link.kind === 'observed')
      .flatMap((link) => withHolders(link.node).find((each) => among.has(each)) ?? []);
  return connectedParts(nodes, neighbours)
    .map((part) => part.filter(canAnchor))
    .filter(({ length }) => length > 1)
    .map((seeds) => ({ kind: 'history', seeds, reason }));
}
