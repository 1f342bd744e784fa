import { unique } from '../../base/collections.js';
import type { Fact } from '../../dataset/schema/fact.js';
import type { Task } from '../../dataset/schema/task.js';
import type { Section } from '../statement/facts/draft.js';
import type { Passage } from '../statement/render.js';
import type { Part } from './passages.js';
import type { DraftPassage } from './read-draft.js';
import { asDrafted } from './write-draft.js';

const KINDS: Readonly<Record<Section, Fact['kind']>> = {
  request: 'purpose',
  location: 'location',
  interface: 'signature',
  behaviour: 'behaviour',
  errors: 'error',
  context: 'caller',
  examples: 'example',
};

/** The share of their words that two texts have in common when one is an edit of the other. */
const MIN_LIKENESS = 0.5;

/** Gives each passage of a draft its kind, symbols and tests: those of the known part that it is, or was edited from. */
export function matchParts(passages: readonly DraftPassage[], known: readonly Part[], task: Task): Part[] {
  const twinOf = (passage: Passage): Part | undefined => {
    const twins = known.filter(({ text }) => asDrafted(text) === passage.text);
    return twins.find((part) => isBeside(part, passage)) ?? twins[0];
  };
  const kept = new Set(passages.map((passage) => twinOf(passage)?.text));
  const gone = known.filter(({ text }) => !kept.has(text));

  return passages.map(({ line: _, headingLine: __, ...passage }) => {
    const twin = twinOf(passage);
    const origin = twin ?? closest(passage, gone);
    const { kind, symbols, tests } = origin ?? describeNew(passage, known, task);
    // The safe level: no vaguer statement gives away what nobody marked for it.
    const level = passage.level ?? 'full';
    return {
      ...passage,
      level,
      kind,
      symbols,
      tests,
      ...(twin && { text: twin.text, isSample: twin.isSample }),
    };
  });
}

/** The part of the same section that a passage most resembles, if it does so enough to be an edit of it. */
export function closest<T extends Passage>(passage: Passage, parts: readonly T[]): T | undefined {
  const wordsOf = ({ text }: Passage): Set<string> => new Set(text.toLowerCase().match(/[\p{L}\d_]+/gu));
  const own = wordsOf(passage);
  const scored = parts
    .filter(({ section }) => section === passage.section)
    .map((part) => {
      const words = wordsOf(part);
      const shared = [...own].filter((word) => words.has(word)).length;
      return { part, likeness: (2 * shared) / (own.size + words.size) };
    });
  return scored.filter(({ likeness }) => likeness >= MIN_LIKENESS).sort((a, b) => b.likeness - a.likeness)[0]
    ?.part;
}

export function isBeside(a: Passage, b: Passage): boolean {
  return a.section === b.section && a.heading === b.heading && a.topic === b.topic;
}

/** A new part is about what its topic is about, or else the names that it quotes, or else the whole feature. */
function describeNew(
  passage: Passage & Pick<DraftPassage, 'level'>,
  known: readonly Part[],
  task: Task,
): Pick<Part, 'kind' | 'symbols' | 'tests'> {
  const { section, topic, text, level } = passage;
  const needsCode = section === 'interface' || section === 'examples';
  // What the vaguest statement holds back is a detail, even in a statement that has no sections.
  const isDetail = section === 'request' ? level !== 'fuzzy-1' : needsCode && !text.includes('`');
  const kind = isDetail ? 'behaviour' : KINDS[section];
  const required = task.removed.flatMap(({ name, interface: isRequired }) => (isRequired ? name : []));
  const code = `${topic ?? ''}\n${text}`.match(/`[^`]+`/g)?.join(' ') ?? '';
  const quoted = new Set(code.match(/[\p{L}\d_]+/gu));
  const onTopic = known.flatMap((part) =>
    topic && section === 'behaviour' && isBeside(part, passage) ? part.symbols : [],
  );
  const symbols = unique(
    onTopic.length > 0 ? onTopic : required.filter((name) => quoted.has(name.split('.').at(-1) ?? '')),
  );
  const about = known.filter(
    (part) => part.symbols.length > 0 && part.symbols.every((name) => symbols.includes(name)),
  );
  const tests = unique(about.flatMap((part) => part.tests));
  return {
    kind,
    symbols: symbols.length > 0 ? symbols : required.filter((name) => !name.includes('.')),
    tests: tests.length > 0 ? tests : task.fail_to_pass,
  };
}
