import { sum, unique } from '../../../base/collections.js';
import type { Passage } from '../../../extractors/seam/study.js';
import { isCallable, type Node, withHolders } from '../../graph/graph.js';
import { splitName } from '../../graph/words.js';
import type { FeatureEvidence } from './evidence.js';
import { namedHelpers } from './helper-names.js';

/** Documentation with this many words for each line of a function covers its branches too. */
const WORDS_PER_LINE = 1.5;
const TERSE = 3;
const CREDITS =
  /\s*:?\b((licen[sc]e|authors?|maintainers?|url|e-?mail|copyright):|copyright (\(c\)|©|\d))[\s\S]*/i;
/** Those tests are hidden. */
const POINTS_TO_TESTS = /^[^.]*\b[Ss]ee\b[^.]*\btests?(\/|_)\S*\.py`?\.?$/;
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
    // Such as "and not", between two pieces of code.
    !/^\p{Ll}+ \p{Ll}+$/u.test(text) &&
    /\p{Script=Latin}/u.test(text) &&
    graph.keywords(text.replace(SAYS_NOTHING, '')).every((word) => own.includes(word));
  const { documentation } = graph.codebase.outline(node.id);
  // A protocol says what its methods do, and "Async enter." adds nothing.
  if (node.implicit && !node.constructs && (documentation[0]?.text.split(' ').length ?? 0) <= TERSE)
    return [];
  const summary = graph.keywords(`returns ${documentation[0]?.kind === 'text' ? documentation[0].text : ''}`);
  return documentation.filter(({ kind, text }) => {
    const isContradicted = kind === 'example' && observed.contradicted.includes(node.id);
    return (
      !isContradicted &&
      !(kind === 'text' && namesLostParameter(evidence, node, text)) &&
      !(kind === 'text' && (isEcho(text) || POINTS_TO_TESTS.test(text))) &&
      !(kind === 'parameter' && !isEntry && isOfLostParameter(evidence, node, text)) &&
      !(kind === 'returns' && graph.keywords(text).every((word) => summary.includes(word))) &&
      namedHelpers(evidence, text).length === 0
    );
  });
}

/** A file's documentation, without its licence and its authors. They ask for nothing, and would help to find the solution. */
export function passagesOfFile({ graph }: FeatureEvidence, file: string): Passage[] {
  return graph.codebase
    .outlineFile(file)
    .documentation.map((passage) =>
      passage.kind === 'example' ? passage : { ...passage, text: passage.text.replace(CREDITS, '') },
    )
    .filter(({ text }) => text !== '');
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

/** An entry for a name that the function does not take. */
function isOfLostParameter({ graph: { codebase } }: FeatureEvidence, node: Node, text: string): boolean {
  const [, name] = /^`(\w+)`:/.exec(text) ?? [];
  const taker = isCallable(node) ? node : node.members.find(({ constructs }) => constructs);
  if (!name || !taker) return false;
  const takesAny = /\*\w|\.\.\.\w|\(\s*\{/.test(codebase.outline(taker.id).signatures.join());
  const { parameters, attributes, tokens } = codebase.internals(taker.id);
  const entries = codebase.outline(node.id).documentation.filter(({ kind }) => kind === 'parameter');
  // The only entry stands for the first parameter, under a name that it once had.
  const isRenamed =
    entries.length === 1 &&
    parameters.filter((each) => !/^(self|cls|args|kwargs|kw)$/.test(each)).length === 1 &&
    !/^(args|kwargs|kw)$/.test(name) &&
    !tokens.some((token) => token.text.replace(/['"]/g, '') === name);
  // A class's documentation lists its attributes in the same way.
  const isMember =
    taker !== node && [...attributes, ...node.members.map(({ ownName }) => ownName)].includes(name);
  return (!takesAny || isRenamed) && !isMember && !parameters.includes(name);
}

/** Whether the statement has enough of its author's words to stand for its code. A summary does not cover a long method. */
export function isDocumented(
  { graph, ownerOf, candidate }: FeatureEvidence,
  node: Node,
  told: string,
): boolean {
  const owner = ownerOf(node);
  // A class's documentation is that of its protocol methods too.
  const places = unique([node, ...(node.implicit ? withHolders(owner) : [])]);
  // A route's list of parameters has many words, and few on what it does.
  const isRoute = candidate.entryPoints?.some((entry) => entry.node === owner && entry.kind === 'route');
  const passages = places
    .flatMap(({ id }) => graph.codebase.outline(id).documentation)
    .filter(({ kind }) => !isRoute || kind === 'text');
  // A summary may have lost its capital.
  const words = sum(
    passages.filter(({ text }) => told.includes(text.slice(1))).map(({ text }) => text.split(/\s+/).length),
  );
  return words > 0 && words >= WORDS_PER_LINE * graph.codebase.body(node.id).length;
}
