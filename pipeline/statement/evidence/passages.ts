import type { Passage } from '../../../extractors/seam/study.js';
import type { Node } from '../../graph/graph.js';
import type { FeatureEvidence } from './evidence.js';
import { namedHelpers } from './helper-names.js';

const SAYS_NOTHING = /\b(initiali[sz]es?|constructor|instance|data structure)\b/gi;

/** A definition's documentation, less what names a helper, only repeats its name, or is contradicted by its code. */
export function passagesOf(evidence: FeatureEvidence, node: Node): Passage[] {
  const { graph, observed, candidate } = evidence;
  const own = graph.keywords(node.name);
  // A route's summary is worth having even then, since the route is not known by its function's name.
  const isEntry = candidate.entryPoints?.some((entry) => entry.node === node);
  const isEcho = (text: string): boolean =>
    !isEntry &&
    /^[\p{L} .]*$/u.test(text) &&
    /\p{Script=Latin}/u.test(text) &&
    graph.keywords(text.replace(SAYS_NOTHING, '')).every((word) => own.includes(word));
  return graph.codebase.outline(node.id).documentation.filter(({ kind, text }) => {
    const isContradicted = kind === 'example' && observed.contradicted.includes(node.id);
    return !isContradicted && !(kind === 'text' && isEcho(text)) && namedHelpers(evidence, text).length === 0;
  });
}
