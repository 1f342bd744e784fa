import { groupBy, unique } from '../../../base/collections.js';
import { codeSpan, inWords } from '../../../base/markdown.js';
import type { Example } from '../../../extractors/seam/observation.js';
import { type Node, topOf } from '../../graph/graph.js';
import type { FeatureEvidence } from '../evidence/evidence.js';
import { type Draft, topicOf } from './draft.js';
import { subjectOf } from './requirements.js';

/** A call and its answer in this many characters read as one row of a table. */
const MAX_ROW = 240;
const ANSWERED_CALL = /^>>> [\w.]+\(.*\n(?!>>>|\.\.\. )/gm;
const MAX_OPTIONS = 2;
const KEYWORD = /(?<=[(,] ?)\w+(?==[^=])/g;
const IMPORT = /^(import|from) |\brequire\(/;

/**
 * The examples, each under the definition that it shows, and short ones together. A longer one is led in by the
 * requirement of the test that it was made from. The other requirements come first.
 */
export function withExamples(
  evidence: FeatureEvidence,
  requirements: readonly Draft[],
  chosen: readonly Example[],
): Draft[] {
  const left = new Set(requirements);
  const examples = withOwnSetUp(evidence, chosen);
  const placed = examples.map((example) => ({ ...example, subject: subjectOfExample(evidence, example) }));
  const blocks = groupBy(placed, (each) =>
    isRows(each) ? `${each.subject.id} ${each.isFresh} ${each.steps === 0}` : each,
  );
  // An option that most examples give is not what any of them is about.
  const givers = groupBy(
    examples.flatMap(({ transcript }) => optionsIn(evidence, transcript)),
    (name) => name,
  );
  const used = new Set(
    [...givers].flatMap(([name, { length }]) => (2 * length > examples.length ? name : [])),
  );
  const sessions = [...blocks.values()]
    .sort(([a], [b]) => Number(isRows(b)) - Number(isRows(a)))
    .map((block): Draft => {
      const session = sessionFact(evidence, block[0].subject, block);
      const options = optionsIn(evidence, session.text).filter((name) => !used.has(name));
      for (const name of options) used.add(name);
      const isItsOwn = ({ tests }: Draft): boolean => tests.some((test) => session.tests.includes(test));
      const lead = block.length === 1 ? [...left].find(isItsOwn) : undefined;
      const led = (words: string): Draft => ({ ...session, text: `${words}:\n\n${session.text}` });
      if (lead) {
        left.delete(lead);
        return {
          ...led(lead.text.replace(/\.$/, '')),
          shows: [...(session.shows ?? []), ...(lead.shows ?? [])],
        };
      }
      // A request or a command line is answered from data that its test made.
      if (block[0].steps === 0) return led('With sample data');
      const isAboutOptions =
        block.length === 1 && examples.length > 2 && options.length > 0 && options.length <= MAX_OPTIONS;
      return isAboutOptions ? led(`With ${inWords(options.map(codeSpan))}`) : session;
    });
  return [...left, ...setUpFacts(evidence, examples), ...sessions];
}

/** A definition that only one example needs is easier to read there. */
function withOwnSetUp({ graph }: FeatureEvidence, examples: readonly Example[]): Example[] {
  const uses = groupBy(
    examples.flatMap(({ setUp }) => setUp),
    (code) => code,
  );
  return examples.map((example) => {
    const own = example.setUp.filter((code) => uses.get(code)?.length === 1 && !IMPORT.test(code));
    const session = own.length > 0 && graph.codebase.conventions.showSetUp?.(own);
    if (!session) return example;
    return {
      ...example,
      setUp: example.setUp.filter((code) => !own.includes(code)),
      steps: example.steps + own.length,
      transcript: joined([session, example.transcript]),
    };
  });
}

/** The interface's optional parameters that a session gives it by name. */
function optionsIn({ graph: { codebase }, named }: FeatureEvidence, session: string): string[] {
  const inputs = session.match(/^(>>>|\.\.\.) .*/gm) ?? [];
  const options = named.flatMap(({ id, ownName, constructs, holder }) => {
    const callee = `${constructs ? holder?.ownName : ownName}(`;
    const given = inputs.flatMap((line) => (line.includes(callee) && line.match(KEYWORD)) || []);
    const signature = codebase.outline(id).signatures.join();
    return given.filter((name) => new RegExp(`[(,]\\s*${name}\\s*(=|:[^:]*=)`).test(signature));
  });
  return unique(options);
}

function joined(blocks: readonly string[]): string {
  return blocks.join('\n').replace(/^```\n```\w+\n/gm, '');
}

function sessionFact(evidence: FeatureEvidence, subject: Node, block: readonly Example[]): Draft {
  const { graph, tests, named } = evidence;
  const sources = unique(block.flatMap(({ test }) => graph.tests.get(test) ?? []));
  const text = joined(block.map(({ transcript }) => transcript));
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

/** Command lines, and calls that set nothing up, can stand beside any others. */
function isRows({ steps, transcript }: Example): boolean {
  if (steps === 0) return transcript.startsWith('```console');
  const isStateless = steps === 1 || transcript.match(ANSWERED_CALL)?.length === steps;
  return isStateless && transcript.length <= MAX_ROW * steps;
}

/** What its test is about, or else the definition of which it runs most. */
function subjectOfExample(evidence: FeatureEvidence, { test, lines, steps }: Example): Node {
  const { graph, nodeAt, ownerOf, candidate, required } = evidence;
  const owners = lines.flatMap((line) => nodeAt(line) ?? []).map(ownerOf);
  // One request or command line is about what answers it, whatever its test goes on to do.
  const [entry, other] = (candidate.entryPoints ?? []).filter(({ node }) => owners.includes(node));
  if (steps === 0 && entry && !other) return entry.node;
  const source = graph.tests.get(test);
  const subject = source && subjectOf(evidence, source);
  if (steps > 0 && subject && owners.some((owner) => owner === subject || topOf(owner) === subject))
    return subject;
  const [[busiest = candidate.lead] = []] = [...groupBy(owners, (owner) => owner).values()].sort(
    (a, b) => b.length - a.length,
  );
  const holder = steps === 0 ? topOf(busiest) : (subject ?? topOf(busiest));
  return required.has(holder) ? holder : busiest;
}
