import type { Passage } from '../../../extractors/seam/study.js';
import type { Node } from '../../graph/graph.js';
import { splitName } from '../../graph/words.js';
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
    return (
      !isContradicted &&
      !(kind === 'text' && namesLostParameter(evidence, node, text)) &&
      !(kind === 'text' && isEcho(text)) &&
      namedHelpers(evidence, text).length === 0
    );
  });
}

/** Stale documentation speaks of `interval_exponent` where the function has `interval_multiplier`, and no code has that name. */
function namesLostParameter(
  { graph: { codebase, nodes } }: FeatureEvidence,
  node: Node,
  text: string,
): boolean {
  const { parameters, tokens } = codebase.internals(node.id);
  const stems = parameters.filter((name) => name.includes('_')).flatMap(splitName);
  const code = [...codebase.outline(node.id).signatures, ...tokens.map((token) => token.text)].join(' ');
  return (text.match(/(?<![\w.])[a-z]+(_[a-z]+)+(?![\w.(])/g) ?? []).some(
    (name) =>
      splitName(name).some((word) => stems.includes(word)) &&
      !code.includes(name) &&
      ![...nodes.values()].some(({ ownName }) => ownName === name),
  );
}
