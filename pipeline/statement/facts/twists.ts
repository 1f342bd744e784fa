import { codeSpan } from '../../../base/markdown.js';
import type { StatedTwist, Twist } from '../../../extractors/seam/rewriter.js';
import type { Node } from '../../graph/graph.js';
import type { FeatureEvidence } from '../evidence/evidence.js';
import { type Draft, detailOn, quoted } from './draft.js';

/** These say nothing that an error, an example or a response with the same value does not. */
const SELF_EVIDENT: readonly Twist['kind'][] = ['message', 'text', 'key', 'option', 'error', 'status'];

const KINDS: Partial<Record<Twist['kind'], Draft['kind']>> = {
  default: 'parameter',
  result: 'returns',
  guard: 'error',
  error: 'error',
  message: 'error',
};

/** A guard is an error that the feature raises, and is always stated as one. */
export function guardFacts(evidence: FeatureEvidence): Draft[] {
  return factsOn(evidence, ({ refuses }) => refuses !== undefined);
}

/** The other twists, unless `told` has them. */
export function twistFacts(evidence: FeatureEvidence, told: string): Draft[] {
  return factsOn(evidence, (twist) => !twist.refuses && !isTold(twist, told));
}

/** States each twist as if the feature had always been so. The old value is never given. */
function factsOn(evidence: FeatureEvidence, isWanted: (twist: StatedTwist) => boolean): Draft[] {
  const { twists = [], graph, graded } = evidence;
  return twists.filter(isWanted).flatMap((twist) => {
    const node = graph.nodes.get(twist.definition);
    if (!node) return [];
    return detailOn(evidence, node, {
      kind: KINDS[twist.kind] ?? 'literal',
      text: sentenceFor(twist),
      level: 'full',
      tests: twist.tests.filter((test) => graded.includes(test)),
      quotes: [twist.to],
      shows: twist.refuses ? linesWith(evidence, node, twist.to) : [],
    });
  });
}

function linesWith({ notes }: FeatureEvidence, node: Node, text: string): string[] {
  return notes.mentionsOf(node).flatMap(({ value, line }) => (value === text ? `${node.file}:${line}` : []));
}

function isTold({ kind, to }: StatedTwist, told: string): boolean {
  return SELF_EVIDENT.includes(kind) && to.split('{}').every((piece) => told.includes(piece));
}

function sentenceFor({ kind, to, parameter = '', refuses }: StatedTwist): string {
  const value = quoted(to);
  const blanks = to.includes('{}') ? `, with a value in place of each ${codeSpan('{}')}` : '';
  const sentences: Record<Twist['kind'], string> = {
    message: `The message of one of its errors is exactly this${blanks}: ${value}.`,
    text: `It uses exactly this text${blanks}: ${value}.`,
    error: `Where it refuses a call, it raises ${value}.`,
    key: `One of its keys is spelt ${value}.`,
    option: `One of the values that it works with is spelt ${value}.`,
    status: `It answers with the status ${value}.`,
    limit: `Its limit is ${value}.`,
    separator: `The separator in the text that it writes is ${quoted(JSON.stringify(to))}.`,
    default: `${codeSpan(parameter)} defaults to ${value}.`,
    guard: `Given ${codeSpan(refuses?.argument ?? '')} for ${codeSpan(parameter)}, it raises ${codeSpan(refuses?.error ?? '')} with the message ${value}.`,
    result: `It returns a ${to}.`,
  };
  return sentences[kind];
}
