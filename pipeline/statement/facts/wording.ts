import { groupBy, unique } from '../../../base/collections.js';
import { codeSpan, inWords } from '../../../base/markdown.js';
import { isStated } from '../../gates/literals.js';
import type { Node } from '../../graph/graph.js';
import { splitName } from '../../graph/words.js';
import { bySourceOrder } from '../../select/candidate.js';
import { type Demand, findSharedLiterals, isKnown } from '../evidence/demands.js';
import type { FeatureEvidence } from '../evidence/evidence.js';
import { type Draft, detailOn, quoted } from './draft.js';

/** Beyond this, a table or a text is the solution itself, and not a fact about it. */
const MAX_DATA = 600;

/** The helpers' constants that tests rely on, as data. One is left out if `told` has all of it already. */
export function dataFacts(evidence: FeatureEvidence, told: string): Draft[] {
  return constantsOf(evidence).flatMap(([node, code]) => {
    const words = code.match(/[\p{L}\d.]+/gu) ?? [code];
    const isTold = words.every((word) => word.length > 2 && told.includes(word));
    if (isTold || code.length > MAX_DATA || /^(None|null|True|False|true|false|\[\]|\{\}|\(\))$/.test(code))
      return [];
    const label = splitName(node.ownName).join(' ');
    return detailOn(evidence, node, {
      kind: 'literal',
      text: `For the ${label}, use ${quoted(code)}.`,
      quotes: [code],
    });
  });
}

export function hasUnstatedData(evidence: FeatureEvidence): boolean {
  return constantsOf(evidence).some(([, code]) => code.length > MAX_DATA);
}

function constantsOf({ candidate, required, notes, testsOf }: FeatureEvidence): [Node, string][] {
  return [...candidate.removed]
    .filter(
      (node) => node.kind === 'value' && !node.implicit && !required.has(node) && testsOf(node).length > 0,
    )
    .sort(bySourceOrder)
    .flatMap((node) => notes.dataOf(node).map(({ code }): [Node, string] => [node, code]));
}

/** The texts and numbers that tests spell out too, and that `told` does not have yet. */
export function wordingFacts(evidence: FeatureEvidence, told: string): Draft[] {
  // A single word that the workspace has is most likely a key or a name, which a solver finds there.
  const isNews = ({ literal }: Demand): boolean =>
    /\S\s+\S/.test(literal) || !isKnown(evidence.workspace, literal);
  const missing = findSharedLiterals(evidence).filter(
    (demand) => !isStated(told, demand.literal) && isNews(demand),
  );
  const placed = missing.flatMap(({ literal, tests, places }) => {
    const place = places.find(({ node, line }) => evidence.testsAt(node, line).length > 0) ?? places[0];
    const isInLongTable =
      place && constantsOf(evidence).some(([node, code]) => node === place.node && code.length > MAX_DATA);
    if (!place || isInLongTable || literal.length > MAX_DATA) return [];
    return { ...place, tests, text: templateAround(evidence, place.node, literal) ?? literal };
  });
  return [...groupBy(placed, ({ node }) => evidence.ownerOf(node))].map(([owner, group]) => {
    const texts = unique(group.map(({ text }) => text));
    const whole = texts.filter((text) => !texts.some((other) => other !== text && other.includes(text)));
    const blanks = whole.some((text) => text.includes('{}'))
      ? `, with a value in place of each ${codeSpan('{}')}`
      : '';
    return detailOn(evidence, owner, {
      kind: 'literal',
      text: `It uses exactly ${whole.length > 1 ? 'these texts' : 'this text'}${blanks}: ${inWords(whole.map(quoted))}.`,
      tests: unique(group.flatMap(({ tests }) => tests)),
      quotes: whole,
    });
  });
}

/** The whole message of which a test has a part. A pattern is code, so only the part of one is given. */
function templateAround({ notes }: FeatureEvidence, node: Node, literal: string): string | undefined {
  const around = notes
    .mentionsOf(node)
    .filter(
      ({ value }) => value.includes(literal) && value.length <= MAX_DATA && !/\\|\(\?|\][*+]/.test(value),
    );
  return (
    around.find(({ kind }) => kind === 'template') ?? around.find(({ kind }) => kind === 'text')
  )?.value.trim();
}
