import { closure } from '../../base/collections.js';
import { type Graph, isCallable, isCertain, type Link, type Node, withHolders } from '../graph/graph.js';
import type { Candidate } from '../select/candidate.js';

/** In prose, a word counts as a name only if it cannot be everyday English. */
const NAME_IN_PROSE = /(?<=[`.])[\p{L}_][\p{L}\d_]*(?=[`(.])|[\p{L}\d]*_[\p{L}\d_]*|\p{L}+\p{Lu}[\p{L}\d]*/gu;

/**
 * The removed names that a solution must use, because tests or code that stays do, or because the statement cannot
 * declare the others without them. A private name that only tests use is left out, unless it is `demanded`.
 */
export function findInterface(
  { codebase }: Graph,
  { removed, stubs, anchor, lead, entryPoints = [] }: Candidate,
  demanded: readonly Node[],
): Set<Node> {
  const isInPrivateClass = ({ holder }: Node): boolean =>
    withHolders(holder).some((each) => each.visibility === 'private' && removed.has(each));
  // A private function that is seen to be called from outside was handed over as a callback. A member of a private
  // class is reached through some other object, so that class can have any name and form.
  const reveals = (link: Link, node: Node): boolean => {
    if (removed.has(link.node)) return false;
    if (isInPrivateClass(node)) return link.node.role === 'source' && isCertain(link);
    return node.visibility !== 'private' || (link.node.role === 'source' && link.kind !== 'observed');
  };
  const isOffered = (node: Node): boolean =>
    node.visibility === 'exported' || (node.visibility === 'public' && anchor.seeds.includes(node));
  const isEntry = (node: Node): boolean =>
    stubs.has(node) ||
    node === lead ||
    entryPoints.some((entry) => entry.node === node) ||
    (isOffered(node) && node.ranBy.size > 0) ||
    node.users.some((link) => reveals(link, node));
  // A method that ran although the feature never calls it was called by a framework or a template.
  const isNeededMember = (member: Node): boolean => {
    if (!isCallable(member))
      return (
        member.visibility !== 'private' ||
        (member.implicit && member.kind !== 'class' && !isOwnHook(member, removed))
      );
    const isCalledInside = member.users.some((link) => removed.has(link.node) && link.kind !== 'observed');
    const wasRun = member.ranBy.size > 0 || member.ranOnImportOf.size > 0;
    return (
      member.constructs ||
      (member.visibility !== 'private' && isOverridden(member)) ||
      (wasRun &&
        (member.implicit ? !isOwnHook(member, removed) : member.visibility !== 'private' && !isCalledInside))
    );
  };

  const named = [...removed].filter(({ kind }) => kind !== 'statement' && kind !== 'script');
  const shownBy = (node: Node): Node[] => {
    const { signatures, documentation } = codebase.outline(node.id);
    const inCode = new Set(signatures.join('\n').match(/[\p{L}\d_]+/gu));
    const inProse = new Set(documentation.flatMap(({ text }) => text.match(NAME_IN_PROSE) ?? []));
    const used = new Set(node.uses.map((link) => link.node));
    return named
      .filter((each) => each.kind === 'type' || (each.visibility !== 'private' && !isInPrivateClass(each)))
      .filter((each) => (used.has(each) && inCode.has(each.ownName)) || inProse.has(each.ownName));
  };
  return closure([...named.filter(isEntry), ...demanded], (node) =>
    [...withHolders(node), ...node.members.filter(isNeededMember), ...shownBy(node)].filter((each) =>
      removed.has(each),
    ),
  );
}

/** A private member that only the feature's own classes share is their own affair. */
function isOwnHook({ holder, ownName, visibility }: Node, removed: ReadonlySet<Node>): boolean {
  const along = (side: 'uses' | 'users'): Set<Node> =>
    closure(holder ? [holder] : [], (each) =>
      each[side].flatMap(({ kind, node }) => (kind === 'inherits' ? node : [])),
    );
  const family = new Set([...along('uses'), ...along('users')]);
  const owners = [...family].filter(({ members }) => members.some((member) => member.ownName === ownName));
  return visibility === 'private' && owners.length > 1 && owners.every((owner) => removed.has(owner));
}

/** An abstract method never runs, but it is what a subclass must provide. */
function isOverridden({ holder, ownName }: Node): boolean {
  return (holder?.users ?? []).some(
    ({ kind, node }) => kind === 'inherits' && node.members.some((member) => member.ownName === ownName),
  );
}
