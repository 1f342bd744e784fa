import { closure, unique } from '../../base/collections.js';
import { oncePer } from '../../base/once-per.js';
import { type Node, topOf, totalLines, withMembers } from '../graph/graph.js';
import { canAnchor } from './anchors.js';
import { connectedParts, isReal, type Kinship } from './kinship.js';

/**
 * The features of one file. Each has definitions that nothing else in the file uses, and what only those use.
 * A helper that two features share belongs to neither.
 */
export function clustersOf(nodes: readonly Node[], { haveMoreInCommon }: Kinship): Node[][] {
  const code = new Set(nodes.filter(({ kind }) => kind === 'function' || kind === 'class'));
  const usedBy = oncePer((node: Node) =>
    unique(
      withMembers(node).flatMap(({ uses }) => uses.filter(isReal).map((link) => topOf(link.node))),
    ).filter((used) => code.has(used)),
  );
  const below = oncePer((node: Node) => closure([node], usedBy));
  // In a circle of uses, each is as much on top as the others.
  const tops = [...code].filter((node) =>
    [...code].every((other) => !below(other).has(node) || below(node).has(other)),
  );

  const areOneFeature = (a: Node, b: Node): boolean => {
    const shared = [...below(a)].filter((node) => below(b).has(node));
    const areWrappers = [a, b].every((top) => 2 * totalLines(shared) > totalLines([...below(top)]));
    return shared.length > 0 && (areWrappers || haveMoreInCommon(a, b));
  };
  const joined = connectedParts(tops, (top) => tops.filter((other) => areOneFeature(top, other)));
  const alone = tops.filter((top) => !joined.some((group) => group.includes(top)));
  const reached = [...joined, ...alone.map((top) => [top])].map((group) => closure(group, usedBy));

  const isOwn = (node: Node): boolean => reached.filter((each) => each.has(node)).length === 1;
  return reached
    .map((each) => [...code].filter((node) => each.has(node) && isOwn(node) && canAnchor(node)))
    .filter(({ length }) => length > 0);
}
