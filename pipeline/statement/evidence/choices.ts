import { asPattern } from '../../../base/as-pattern.js';
import { unique } from '../../../base/collections.js';
import { functionOfTest, type TestId } from '../../../dataset/schema/test-id.js';
import type { Choice } from '../../../extractors/seam/observation.js';
import type { Node } from '../../graph/graph.js';
import { linesRun } from './branches.js';
import { isKnown } from './demands.js';
import type { FeatureEvidence } from './evidence.js';

export interface CheckedChoice extends Choice {
  node: Node;
}

/** The kinds that have no value to spell, and that a sentence can give. */
export const IN_WORDS: readonly Choice['kind'][] = ['bound', 'order', 'omission'];

/** Those of the calendar, the clock and units, which any solution has. */
const COMMON_NUMBERS = new Set([7, 12, 24, 60, 100, 255, 256, 1000, 1024, 3600, 86400]);
/** A file's mode, or an encoding. */
const COMMON_TEXT = /^([rwax][bt+]{0,2}|utf-?8|ascii|latin-?1)$/i;
/** Settings of a terminal or an argument parser. Tests fail only because the library knows no other spelling. */
const OF_LIBRARY = /^(\w+_)?(style|spinner|justify|overflow|action|nargs|dest)$/;
/** In lower case it needs more of its syntax, or "select one from the list" would pass for a query. */
export const SQL =
  /\b(SELECT\b[\s\S]+\bFROM|INSERT INTO|DELETE FROM|UPDATE \S+\s+SET|(CREATE|DROP) TABLE|PRAGMA)\b|\bfrom \w+\s+(where|join|order by|group by)\b|\bselect (\*|count\()|\b(insert into|create table) \w+ ?\(|\w = \?/;

/** The reference's choices that a graded test fails without. */
export function checkedChoices({ observed, graded, nodeAt }: FeatureEvidence): CheckedChoice[] {
  const isGraded = new Set(graded);
  return observed.choices.flatMap((choice) => {
    const tests = choice.tests.filter((test) => isGraded.has(test));
    const node = nodeAt(choice.lines[0] ?? null);
    return node && tests.length > 0 ? { ...choice, tests, node } : [];
  });
}

/** Those that a solver cannot know: no fact shows one, the statement does not spell it, and nothing else dictates it. */
export function openChoices(
  evidence: FeatureEvidence,
  facts: readonly { text: string; shows?: readonly string[] }[],
): CheckedChoice[] {
  const shown = new Set(facts.flatMap(({ shows = [] }) => shows));
  const told = facts.map(({ text }) => text).join('\n');
  return checkedChoices(evidence).filter(
    (choice) => !shown.has(choice.id) && !isSpelt(told, choice) && !isDictated(evidence, choice),
  );
}

/** The tests that may check a choice. It may have been tried on so few that one of the others most likely does too. */
export function suspectsOf(evidence: FeatureEvidence, { tests, tried, lines }: CheckedChoice): TestId[] {
  const reaching = unique(linesRun(evidence).flatMap((line) => (lines.includes(line.key) ? line.tests : [])));
  const expected = ((reaching.length - tried) * tests.length) / tried;
  return expected >= 1 / 2 ? reaching : tests;
}

function isSpelt(told: string, { kind, value }: Choice): boolean {
  const text = value.trim();
  // A digit or a mark is in any statement, and so is a key that is also a word.
  if (text.length < 2 || !/[\p{L}\d]/u.test(text)) return false;
  const start = kind === 'number' ? '(?<![\\w.])' : '(?<!\\w|\\d\\.)';
  const [before, after] = kind === 'key' ? ['[`\'"(.?& ]', '[`\'"=:\\n]'] : [start, '(?!\\w|\\.\\d)'];
  // An example may show it as a literal, with escapes.
  return [text, text.replaceAll('\n', '\\n')].some((form) =>
    new RegExp(before + asPattern(form) + after, 'u').test(told),
  );
}

/** By common knowledge, or by the code that a text is handed to. No test then has that text in view. */
function isDictated(evidence: FeatureEvidence, choice: CheckedChoice): boolean {
  const { graph, demandsOf, candidate, notes, workspace } = evidence;
  const { kind, value, label = '' } = choice;
  if (kind === 'number') return !label && COMMON_NUMBERS.has(Number(value));
  if (kind !== 'text' && kind !== 'key') return false;
  const tests = choice.tests.flatMap((test) => graph.tests.get(functionOfTest(test)) ?? []);
  const spelt = tests.flatMap(demandsOf);
  const isInView = spelt.some((mention) => mention.value.includes(value));
  if (!isInView && (OF_LIBRARY.test(label) || choice.is_rejected)) return true;
  if (!/\p{L}/u.test(value))
    return !spelt.some((mention) => mention.kind === 'expected' && mention.value.includes(value));
  // An ORM makes keys such as `price__max`.
  if (
    isOfName(evidence, value) ||
    /^__\w+__$/.test(value) ||
    (!isInView && /^[\w%{}]+__[\w%{}]+$/.test(value))
  )
    return true;
  if (isForDatabase(evidence, choice)) return !spelt.some((mention) => mention.value === value);
  // A table is read, and never run.
  const met = [...tests.flatMap(({ ran }) => [...ran]), ...choice.node.uses.map(({ node }) => node)];
  const staying = met.filter((node) => !candidate.removed.has(node));
  const isAttribute = kind === 'text' && !label && /^\w+$/.test(value) && isKnown(workspace, `.${value}`);
  return (
    !isInView &&
    (isAttribute ||
      (kind === 'text' && COMMON_TEXT.test(value)) ||
      staying.some((node) => notes.mentionsOf(node).some((mention) => mention.value === value)))
  );
}

/** A name that a solver has, such as that of a route to redirect to. */
function isOfName({ graph, candidate, required }: FeatureEvidence, value: string): boolean {
  const ending = /^\{\w*\}(_\w+)$/.exec(value)?.[1];
  return (
    /_|.\p{Lu}/u.test(value) &&
    [...graph.nodes.values()].some((node) =>
      ending
        ? required.has(node) && node.name.endsWith(ending)
        : node.name === value && !candidate.removed.has(node),
    )
  );
}

/** A piece of a query, or a column that the feature's own queries name. Tests fail only because the database refuses it. */
function isForDatabase({ notes, candidate }: FeatureEvidence, { kind, value, node }: CheckedChoice): boolean {
  const queriesOf = (each: Node): string[] =>
    notes.mentionsOf(each).flatMap((mention) => (SQL.test(mention.value) ? mention.value : []));
  if (kind === 'text') return queriesOf(node).length > 0;
  return [...candidate.removed].flatMap(queriesOf).some((query) => query.split(/\W+/).includes(value));
}
