import { groupBy, unique } from '../../../base/collections.js';
import type { TestId } from '../../../dataset/schema/test-id.js';
import type { Node } from '../../graph/graph.js';
import { isKnown } from './demands.js';
import type { FeatureEvidence } from './evidence.js';

/** The private attributes that only the removed code has, and that hidden tests read or set: by name, with those tests. */
export function privateAttributes({
  candidate,
  notes,
  tests,
  demandsOf,
  workspace,
}: FeatureEvidence): Map<string, TestId[]> {
  const removed = [...candidate.removed];
  const own = new Set(
    removed.flatMap(notes.mentionsOf).flatMap(({ kind, value }) => (kind === 'private' ? value : [])),
  );
  // The `rename` gate has tried the names of definitions.
  for (const { ownName } of removed) own.delete(ownName);
  const uses = [...tests].flatMap(([test, cases]) =>
    demandsOf(test).flatMap(({ kind, value }) =>
      kind === 'private' && own.has(value) ? { value, cases } : [],
    ),
  );
  return new Map(
    [...groupBy(uses, ({ value }) => value)]
      .filter(([name]) => !isKnown(workspace, `.${name}`))
      .map(([name, group]) => [name, unique(group.flatMap(({ cases }) => cases))]),
  );
}

/** The private names that a solution must use only because hidden tests do. */
export function privateNames(evidence: FeatureEvidence): string[] {
  const { named, candidate } = evidence;
  const isUsedBy = ({ users }: Node, role: Node['role']): boolean =>
    users.some(({ node, kind }) => node.role === role && kind !== 'observed' && !candidate.removed.has(node));
  const definitions = named.filter(
    (node) =>
      node.visibility === 'private' && !node.implicit && isUsedBy(node, 'test') && !isUsedBy(node, 'source'),
  );
  return unique([...definitions.map(({ ownName }) => ownName), ...privateAttributes(evidence).keys()]);
}
