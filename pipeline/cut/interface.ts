import { closure } from '../../base/collections.js';
import { type Graph, isCertain, type Link, type Node, withHolders } from '../graph/graph.js';
import type { Candidate } from '../select/candidate.js';

/** In prose, a word counts as a name only if it cannot be everyday English. */
const NAME_IN_PROSE = /(?<=[`.])[\p{L}_][\p{L}\d_]*(?=[`(.])|[\p{L}\d]*_[\p{L}\d_]*|\p{L}+\p{Lu}[\p{L}\d]*/gu;

/**
 * The removed names that a solution must use, because something outside the feature does, or because the
 * statement cannot declare the others without them.
 */
export function findInterface(
  { codebase }: Graph,
  { removed, stubs, anchor, lead, entryPoints = [] }: Candidate,
  demanded: readonly Node[],
): Set<Node> {
  // A private function that is seen to be called from outside was handed over as a callback.
  const reveals = (link: Link, node: Node): boolean =>
    !removed.has(link.node) && (isCertain(link) || link.kind !== 'observed' || node.visibility !== 'private');
  const isEntry = (node: Node): boolean =>
    stubs.has(node) ||
    node === lead ||
    entryPoints.some((entry) => entry.node === node) ||
    node.visibility === 'exported' ||
    (node.visibility === 'public' && anchor.seeds.includes(node)) ||
    node.users.some((link) => reveals(link, node));

  const named = [...removed].filter(({ kind }) => kind !== 'statement' && kind !== 'script');
  const shownBy = (node: Node): Node[] => {
    const { signatures, documentation } = codebase.outline(node.id);
    const inCode = new Set(signatures.join('\n').match(/[\p{L}\d_]+/gu));
    const inProse = new Set(documentation.flatMap(({ text }) => text.match(NAME_IN_PROSE) ?? []));
    const used = new Set(node.uses.map((link) => link.node));
    return named.filter((each) => (used.has(each) && inCode.has(each.ownName)) || inProse.has(each.ownName));
  };
  return closure([...named.filter(isEntry), ...demanded], (node) =>
    [
      ...withHolders(node),
      ...node.members.filter(({ visibility, implicit }) => implicit || visibility !== 'private'),
      ...shownBy(node),
    ].filter((each) => removed.has(each)),
  );
}
