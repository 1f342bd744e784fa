import { groupBy, unique } from '../../../base/collections.js';
import type { Example } from '../../../extractors/seam/observation.js';
import { type Node, topOf } from '../../graph/graph.js';
import type { FeatureEvidence } from '../evidence/evidence.js';
import { type Draft, topicOf } from './draft.js';
import { subjectOf } from './requirements.js';

/** A call and its answer in this many characters read as one row of a table. */
const MAX_ROW = 240;

/**
 * The examples, each under the definition that it shows, and short ones together. A longer one is led in by the
 * requirement of the test that it was made from. The other requirements come first.
 */
export function withExamples(
  evidence: FeatureEvidence,
  requirements: readonly Draft[],
  examples: readonly Example[],
): Draft[] {
  const left = new Set(requirements);
  const placed = examples.map((example) => ({ ...example, subject: subjectOfExample(evidence, example) }));
  const blocks = groupBy(placed, (each) => (isRow(each) ? `${each.subject.id} ${each.isFresh}` : each));
  const sessions = [...blocks.values()]
    .sort(([a], [b]) => Number(isRow(b)) - Number(isRow(a)))
    .map((block): Draft => {
      const session = sessionFact(evidence, block[0].subject, block);
      const isItsOwn = ({ tests }: Draft): boolean => tests.some((test) => session.tests.includes(test));
      const lead = block.length === 1 ? [...left].find(isItsOwn) : undefined;
      // A request or a command line is answered from data that its test made.
      if (!lead)
        return block[0].steps > 0 ? session : { ...session, text: `With sample data:\n\n${session.text}` };
      left.delete(lead);
      const text = `${lead.text.replace(/\.$/, ':')}\n\n${session.text}`;
      return { ...session, text, shows: [...(session.shows ?? []), ...(lead.shows ?? [])] };
    });
  return [...left, ...setUpFacts(evidence, examples), ...sessions];
}

function sessionFact(evidence: FeatureEvidence, subject: Node, block: readonly Example[]): Draft {
  const { graph, tests, named } = evidence;
  const sources = unique(block.flatMap(({ test }) => graph.tests.get(test) ?? []));
  const text = block
    .map(({ transcript }) => transcript)
    .join('\n')
    .replace(/^```\n```\w+\n/gm, '');
  const words = new Set(text.match(/[\p{L}\d_]+/gu));
  const shown = named.filter(
    (node) => words.has(node.ownName) || (!node.implicit && sources.some(({ ran }) => ran.has(node))),
  );
  return {
    ...{ kind: 'example', text, level: 'detail', section: 'behaviour', topic: topicOf(evidence, subject) },
    symbols: unique([subject, ...shown].map(({ name }) => name)),
    tests: sources.flatMap((source) => tests.get(source) ?? []),
    shows: block.flatMap(({ lines, reveals }) => [...lines, ...reveals]),
    isSample: block.some(({ isFresh }) => !isFresh),
  };
}

function setUpFacts({ graph }: FeatureEvidence, examples: readonly Example[]): Draft[] {
  const setUp = unique(examples.flatMap(({ setUp }) => setUp));
  const session = setUp.length > 0 ? graph.codebase.conventions.showSetUp?.(setUp) : undefined;
  if (!session) return [];
  const text = `The examples start from this:\n\n${session}`;
  return [
    { kind: 'example', text, level: 'fuzzy-3', section: 'behaviour', symbols: [], tests: [], shows: [] },
  ];
}

function isRow({ steps, transcript }: Example): boolean {
  return steps === 1 && transcript.length <= MAX_ROW;
}

/** What its test is about, or else the definition of which it runs most. */
function subjectOfExample(evidence: FeatureEvidence, { test, lines }: Example): Node {
  const { graph, nodeAt, ownerOf, candidate, required } = evidence;
  const owners = lines.flatMap((line) => nodeAt(line) ?? []).map(ownerOf);
  const source = graph.tests.get(test);
  const subject = source && subjectOf(evidence, source);
  if (subject && owners.some((owner) => owner === subject || topOf(owner) === subject)) return subject;
  const [[busiest = candidate.lead] = []] = [...groupBy(owners, (owner) => owner).values()].sort(
    (a, b) => b.length - a.length,
  );
  const holder = subject ?? topOf(busiest);
  return required.has(holder) ? holder : busiest;
}
