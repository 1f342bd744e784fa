import { groupBy, unique } from '../../../base/collections.js';
import { codeSpan } from '../../../base/markdown.js';
import { isCertain, type Node } from '../../graph/graph.js';
import type { FeatureEvidence } from '../evidence/evidence.js';
import { withoutHelpers } from '../evidence/helper-names.js';
import type { Draft } from './draft.js';

/** One block for each file. */
export function signatureFacts(evidence: FeatureEvidence): Draft[] {
  const { graph, named, testsOf, notes, candidate } = evidence;
  const attributes = new Set(
    [...candidate.removed]
      .flatMap(notes.mentionsOf)
      .flatMap(({ kind, value }) => (kind === 'private' ? value : [])),
  );
  // A class's list of its own private attributes would give their names away.
  const listsAttributes = (node: Node): boolean =>
    node.kind === 'value' &&
    node.implicit &&
    notes.mentionsOf(node).some(({ kind, value }) => kind === 'text' && attributes.has(value));
  const used = new Set([...evidence.tests.keys()].flatMap(evidence.demandsOf).map(({ value }) => value));
  const isOwnState = (node: Node): boolean =>
    node.kind === 'value' &&
    node.visibility === 'private' &&
    node.holder !== undefined &&
    (!node.implicit || node.holder.decorated) &&
    !used.has(node.ownName) &&
    !used.has(node.ownName.slice(1)) &&
    node.users.every((link) => candidate.removed.has(link.node) || !isCertain(link));
  const isLayout = (node: Node): boolean => node.ownName === '__slots__' && !used.has(node.ownName);
  const declared = named.filter((node) => !listsAttributes(node) && !isOwnState(node) && !isLayout(node));
  return [...groupBy(declared, ({ file }) => file)].map(([file, nodes]) => ({
    kind: 'signature',
    text: withoutHelpers(evidence, graph.codebase.declare(nodes.map(({ id }) => id))),
    level: 'fuzzy-2',
    section: 'interface',
    topic: codeSpan(file),
    symbols: nodes.map(({ name }) => name),
    tests: unique(nodes.flatMap(testsOf)),
  }));
}
