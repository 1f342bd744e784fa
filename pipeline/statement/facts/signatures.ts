import { groupBy, unique } from '../../../base/collections.js';
import { codeSpan } from '../../../base/markdown.js';
import { type Node, topOf } from '../../graph/graph.js';
import type { FeatureEvidence } from '../evidence/evidence.js';
import { withoutHelpers } from '../evidence/helper-names.js';
import type { Draft } from './draft.js';

/** One block for each top-level name, so that a class reads whole. */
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
  const declared = named.filter((node) => !listsAttributes(node));
  return [...groupBy(declared, topOf)].map(([top, nodes]) => ({
    kind: 'signature',
    text: withoutHelpers(evidence, graph.codebase.declare(nodes.map(({ id }) => id))),
    level: 'fuzzy-2',
    section: 'interface',
    topic: codeSpan(top.file),
    symbols: nodes.map(({ name }) => name),
    tests: unique(nodes.flatMap(testsOf)),
  }));
}
