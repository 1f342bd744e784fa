import { closure } from '../../base/collections.js';
import { oncePer } from '../../base/once-per.js';
import {
  type Graph,
  isCertain,
  type Link,
  type Node,
  topOf,
  withBases,
  withHolders,
  withMembers,
} from '../graph/graph.js';
import { mentions } from '../graph/words.js';
import type { ArrivalOf } from './arrivals.js';

/** A helper with more users than this is general, so sharing it does not make two definitions related. */
const MAX_HELPER_USERS = 3;

/** The connected components that have more than one member. `neighbours` must be symmetric. */
export function connectedParts(nodes: readonly Node[], neighbours: (node: Node) => Node[]): Node[][] {
  const seen = new Set<Node>();
  return nodes.flatMap((node) => {
    if (seen.has(node)) return [];
    const part = closure([node], neighbours);
    for (const member of part) seen.add(member);
    return part.size > 1 ? [nodes.filter((each) => part.has(each))] : [];
  });
}

/** What a definition uses, less the helpers that many others use too. */
const supportOf = oncePer((node: Node): Set<Node> => {
  const used = withMembers(node).flatMap(({ uses }) => uses.filter(isReal));
  return new Set(used.map((link) => link.node).filter((each) => each.kind !== 'value' && !isHub(each)));
});

export function isHub(node: Node): boolean {
  const users = new Set<Node>();
  for (const link of node.users) {
    if (isSourceUse(link)) users.add(node.holder ? link.node : topOf(link.node));
    // Stops early, since a hub's users may be the whole project.
    if (users.size - Number(users.has(node)) > MAX_HELPER_USERS) return true;
  }
  return false;
}

export interface Kinship {
  /** Whether there is a sign, apart from a shared helper, that two definitions are one feature. */
  haveMoreInCommon(a: Node, b: Node): boolean;
  /** One uses the other, or they share a private helper and have more in common. */
  belongTogether(a: Node, b: Node): boolean;
}

export function kinshipIn({ keywords }: Graph, arrivalOf: ArrivalOf): Kinship {
  const wordsOf = oncePer(({ ownName }: Node) => keywords(ownName));
  const basesOf = oncePer((node: Node) => withBases([node]));
  const areTestedTogether = (a: Node, b: Node): boolean =>
    2 * [...a.ranBy].filter((test) => b.ranBy.has(test)).length > Math.min(a.ranBy.size, b.ranBy.size);
  const haveMoreInCommon = (a: Node, b: Node): boolean =>
    wordsOf(a).some((word) => mentions(wordsOf(b), word)) ||
    wordsOf(b).some((word) => mentions(wordsOf(a), word)) ||
    [...basesOf(a)].some((base) => basesOf(b).has(base)) ||
    (arrivalOf(a) !== undefined && arrivalOf(a) === arrivalOf(b)) ||
    areTestedTogether(a, b);
  return {
    haveMoreInCommon,
    belongTogether: (a, b) =>
      supportOf(a).has(b) || supportOf(b).has(a) || (areLinked(a, b) && haveMoreInCommon(a, b)),
  };
}

/** One uses the other, or both use the same private helper. */
export function areLinked(a: Node, b: Node): boolean {
  const [ofA, ofB] = [supportOf(a), supportOf(b)];
  return (
    ofA.has(b) || ofB.has(a) || [...ofA].some((helper) => helper.visibility === 'private' && ofB.has(helper))
  );
}

export function areAdjacent(a: Node, b: Node): boolean {
  const follows = (first: Node, second: Node): boolean => {
    const gap = (second.lines[0]?.[0] ?? 0) - (first.lines.at(-1)?.[1] ?? 0);
    return gap > 0 && gap <= 3;
  };
  return follows(a, b) || follows(b, a);
}

/** Whether both the group and code outside it use a definition. */
export function servesOthers(node: Node, group: readonly Node[]): boolean {
  const all = node.users.filter(isSourceUse).map((link) => link.node);
  const users = all.filter((user) => !withHolders(user).includes(node));
  const isInside = (user: Node): boolean => withHolders(user).some((each) => group.includes(each));
  return (
    users.some(isInside) && users.some((user) => !isInside(user) && topOf(user).visibility !== 'private')
  );
}

function isSourceUse(link: Link): boolean {
  return isReal(link) && link.node.role === 'source' && link.node.kind !== 'script';
}

export function isReal(link: Link): boolean {
  return isCertain(link) && link.kind !== 'annotates';
}
