import { sum, unique } from '../../../base/collections.js';
import type { Clue, Mention } from '../../../extractors/seam/study.js';
import { type Node, withHolders } from '../../graph/graph.js';
import { bySourceOrder } from '../../select/candidate.js';
import { findDemands } from '../evidence/demands.js';
import type { FeatureEvidence } from '../evidence/evidence.js';
import { namedHelpers } from '../evidence/helper-names.js';

/** Beyond this, a literal is a table or a template: the solution itself, and not a fact about it. */
export const MAX_PHRASE = 600;
const PLAIN_NUMBER = /^[012](\.0)?$/;
/** Beyond this, an expression around a number is a formula. */
const MAX_NUMBER_PHRASE = 50;
const WORDS_PER_LINE = 1.5;
const WORDING = /\p{L}{2}|[^\x20-\x7e\n]/u;
const BARE_USE = /^(depends on whether|uses) `(.*)`$/;
const RESULT = /^(returns|yields) /;

interface Judge {
  evidence: FeatureEvidence;
  /** The signatures and the documentation, which the statement has anyway. */
  told: string;
  demanded: readonly string[];
  /** Whether the hidden tests, or the code that they run and that stays, spell something out. */
  isSpelt(kind: Mention['kind'], value: string): boolean;
}

/** The clues that a solver needs. The others would only retell the body. */
export function tellingClues(evidence: FeatureEvidence): Map<Node, Clue[]> {
  const { candidate, required, notes } = evidence;
  const judge = judgeOf(evidence);
  // A required value is quoted whole among the signatures.
  const nodes = [...candidate.removed].filter(
    (node) => node.kind !== 'script' && !(node.kind === 'value' && required.has(node)),
  );
  return new Map(
    nodes.sort(bySourceOrder).map((node) => {
      const telling = notes.cluesOf(node).filter((clue) => isTelling(judge, node, clue));
      return [node, telling.filter((clue) => !addsNothing(clue, telling))];
    }),
  );
}

/** A bare use of a literal, which another clue has as its condition or has already quoted. */
function addsNothing(clue: Clue, all: readonly Clue[]): boolean {
  const [, verb, code] = BARE_USE.exec(clue.phrase) ?? [];
  if (clue.kind !== 'literal' || code === undefined) return false;
  const earlier = all.slice(0, all.indexOf(clue)).flatMap(({ texts }) => texts);
  const isRepeat =
    verb === 'uses' &&
    clue.texts.length > 0 &&
    clue.texts.every((text) => WORDING.test(text) && earlier.includes(text));
  const isQuoted = all.some(({ phrase }) => phrase.length > clue.phrase.length && phrase.includes(code));
  return (
    isRepeat ||
    isQuoted ||
    all.some(({ kind, conditions }) => kind !== 'literal' && conditions.join().includes(code))
  );
}

/** Whether there are enough words on a definition to stand for its code. A summary does not cover a long method. */
export function isDocumented({ graph, ownerOf }: FeatureEvidence, node: Node): boolean {
  const owner = ownerOf(node);
  // A class's documentation is that of its protocol methods too.
  const places = unique([node, ...(owner.implicit ? withHolders(owner) : [owner])]);
  const passages = places.flatMap(({ id }) => graph.codebase.outline(id).documentation);
  const words = sum(passages.map(({ text }) => text.split(/\s+/).length));
  return words > 0 && words >= WORDS_PER_LINE * graph.codebase.body(node.id).length;
}

function judgeOf(evidence: FeatureEvidence): Judge {
  const { graph, named, tests, demandsOf, candidate, notes } = evidence;
  const staying = unique([...tests.keys()].flatMap(({ ran }) => [...ran])).filter(
    (node) => !candidate.removed.has(node),
  );
  const mentions = [...[...tests.keys()].flatMap(demandsOf), ...staying.flatMap(notes.mentionsOf)];
  const keys = new Set(mentions.map(({ kind, value }) => `${kind} ${value}`));
  const outlines = named.map(({ id }) => graph.codebase.outline(id));
  return {
    evidence,
    told: outlines
      .flatMap(({ signatures, documentation }) => [...signatures, ...documentation.map(({ text }) => text)])
      .join('\n'),
    demanded: findDemands(evidence).map(({ literal }) => literal),
    isSpelt: (kind, value) => keys.has(`${kind} ${value}`),
  };
}

function isTelling(judge: Judge, node: Node, clue: Clue): boolean {
  const { evidence, isSpelt, demanded } = judge;
  if (clue.phrase.length > MAX_PHRASE) return false;
  if (demanded.some((literal) => [...clue.texts, ...clue.numbers].some((each) => each.includes(literal))))
    return true;
  if (evidence.testsAt(node, clue.line).length === 0)
    return (clue.kind === 'error' || clue.kind === 'display') && evidence.required.has(node);
  switch (clue.kind) {
    case 'error':
    case 'display':
      return true;
    case 'remark':
      return !isDocumented(evidence, node) && namedHelpers(evidence, clue.phrase).length === 0;
    case 'assertion':
      return isSpelt('name', 'AssertionError');
    case 'edge':
      return evidence.required.has(node) || !isDocumented(evidence, node) || hasNews(judge, node, clue);
    case 'decision':
      return !isDocumented(evidence, node) || hasNews(judge, node, clue);
    case 'attribute':
      if (clue.conditions.length > 0 && !isDocumented(evidence, node)) return true;
      return (
        isSpelt('attribute', clue.attribute ?? '') ||
        isSpelt('text', clue.attribute ?? '') ||
        hasNews(judge, node, clue)
      );
    case 'constant':
    case 'literal':
      return hasNews(judge, node, clue);
  }
}

/** Where there is documentation, a solver can work out the punctuation and the arithmetic. */
function hasNews({ evidence, told }: Judge, node: Node, { kind, phrase, texts, numbers }: Clue): boolean {
  const odd = numbers.filter((number) => !PLAIN_NUMBER.test(number));
  if (!isDocumented(evidence, node)) return texts.length > 0 || odd.length > 0;
  const isOutput = kind === 'constant' || RESULT.test(phrase) || /`f['"]/.test(phrase);
  return (
    texts.some((text) => (WORDING.test(text) ? !told.includes(text) : isOutput)) ||
    (phrase.length <= MAX_NUMBER_PHRASE && odd.some((number) => !told.includes(number)))
  );
}
