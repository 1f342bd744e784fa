import { closure } from '../../collections.js';
import { isCertain, type Link, type Node, withHolders } from '../graph/graph.js';
import type { Candidate } from '../select/candidate.js';

/** The removed names that a solution must use, because something outside the feature does. */
export function findInterface({ removed, stubs, anchor }: Candidate): Set<Node> {
  // A private function that is seen to be called from outside was handed over as a callback.
  const reveals = (link: Link, node: Node): boolean =>
    !removed.has(link.node) && (isCertain(link) || link.kind !== 'observed' || node.visibility !== 'private');
  const isEntry = (node: Node): boolean =>
    stubs.has(node) ||
    node.visibility === 'exported' ||
    (node.visibility === 'public' && anchor.seeds.includes(node)) ||
    node.users.some((link) => reveals(link, node));

  const named = [...removed].filter(({ kind }) => kind !== 'statement' && kind !== 'script');
  return closure(named.filter(isEntry), (node) =>
    [
      ...withHolders(node),
      ...node.members.filter(({ visibility, implicit }) => implicit || visibility !== 'private'),
    ].filter((each) => removed.has(each)),
  );
}
