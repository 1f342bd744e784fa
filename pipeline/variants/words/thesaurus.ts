import { compareText } from '../../../base/collections.js';
import { sha256 } from '../../../base/fingerprint.js';
import type { Replacement } from '../../../extractors/seam/rewriter.js';
import { NOUNS, PHRASES, PROJECTS, VERBS } from './synonyms.js';

type Table = Map<string, string[]>;

/** Their past forms cannot be built by rule. */
const IRREGULAR =
  /^(un)?(begin|build|choose|cut|do|draw|find|get|hide|is|make|put|read|run|seek|send|set|show|shut|split|write)$/;
const WORD = /DateTime|TimeDelta|\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+/gu;

const stems = tableOf(VERBS);
const verbs = new Map([...inflected(stems, pluralOf), ...stems]);
const nouns = new Map([
  ...inflected(stems, pastOf),
  ...inflected(tableOf(NOUNS), pluralOf),
  ...tableOf(NOUNS),
]);
const phrases = tableOf(PHRASES.replaceAll('_', '\0'));
const PHRASE = new RegExp(
  `(?<![\\w'"\`/.{%-])(${[...phrases.keys()].sort((a, b) => b.length - a.length).join('|')})(?![\\w'"\`/(=}-]|\\.\\w)`,
  'gi',
);

/** The same order for the same seed. */
export function shuffled(options: readonly string[], seed: number): string[] {
  const rank = (option: string): string => sha256(`${seed} ${option}`);
  return options.toSorted((a, b) => compareText(rank(a), rank(b)));
}

/** Names that are as long as the old one come first, since they move nothing in a table or a wrapped line. */
export function projectNames(old: string, seed: number): string[] {
  const distance = (name: string): number => Math.abs(name.length - old.length);
  return shuffled(PROJECTS.trim().split(/\s+/), seed).sort((a, b) => distance(a) - distance(b));
}

export interface Naming {
  seed: number;
  /** Its first word may be a verb. */
  isAction?: boolean;
  /** How many other names have a word. The rarest is replaced first, so that a name still fits its siblings. */
  frequency?(word: string): number;
  /** The word is one of the project's own terms. */
  isFixed?(word: string): boolean;
}

/** A name with one of its words replaced, in each way that is known. */
export function otherNames(
  name: string,
  { seed, isAction, frequency = () => 0, isFixed = () => false }: Naming,
): string[] {
  const words = [...name.matchAll(WORD)].map(({ 0: word, index }, place) => ({ word, index, place }));
  const isHook = /^(pre|post)$/i.test(words[0]?.word ?? '') && verbs.has(words[1]?.word.toLowerCase() ?? '');
  const start = Number(/^a?sync$/.test(words[0]?.word ?? '') && words.length > 1);
  return words
    .filter(({ word }) => !isFixed(word.toLowerCase()))
    .sort((a, b) => frequency(a.word.toLowerCase()) - frequency(b.word.toLowerCase()))
    .flatMap(({ word, index, place }) =>
      shuffled(
        place === 0 && isHook
          ? [/^pre/i.test(word) ? 'before' : 'after']
          : synonymsOf(
              word.toLowerCase(),
              place === start && (isAction || (words.length > 1 && !nouns.has(word.toLowerCase()))),
            ),
        seed,
      )
        .filter((other) => !words.some((each) => each.word.toLowerCase() === other))
        .map((other) => {
          // An abbreviation in a class's name is no reason to shout.
          const cased = inCaseOf(
            /\p{Ll}/u.test(name) ? word.replace(/\B./g, (c) => c.toLowerCase()) : word,
            other,
          );
          return name.slice(0, index) + cased + name.slice(index + word.length);
        }),
    );
}

export function rewordings(sentence: string, seed: number): Replacement[] {
  return [...sentence.matchAll(PHRASE)].flatMap(({ 0: phrase, index }) => {
    const [other] = shuffled(
      (index === 0 ? phrases.get(`^${phrase.toLowerCase()}`) : undefined) ??
        phrases.get(phrase.toLowerCase()) ??
        [],
      seed,
    );
    const followsArticle = /\ban? $/i.test(sentence.slice(0, index));
    // Capitals among small letters name something, such as an argument of a command.
    if (/^\p{Lu}{2,}$/u.test(phrase) && /\p{Ll}/u.test(sentence)) return [];
    if (!other || (followsArticle && /^[aeiou]/i.test(phrase) !== /^[aeiou]/.test(other))) return [];
    return { start: index, end: index + phrase.length, text: inCaseOf(phrase, other) };
  });
}

export function inCaseOf(model: string, word: string): string {
  if (model.length > 1 && model === model.toUpperCase()) return word.toUpperCase();
  return /^\p{Lu}/u.test(model) ? word.replace(/^./, (letter) => letter.toUpperCase()) : word;
}

function synonymsOf(word: string, mayBeVerb: boolean): string[] {
  const own = (mayBeVerb ? verbs.get(word) : undefined) ?? nouns.get(word);
  if (own) return own;
  // Two words may be written as one.
  for (let cut = 3; cut <= word.length - 3; cut++) {
    const [first, rest] = [word.slice(0, cut), word.slice(cut)];
    const others = (mayBeVerb ? verbs.get(first) : undefined) ?? nouns.get(first);
    if (others && (nouns.has(rest) || verbs.has(rest))) return others.map((other) => other + rest);
  }
  const [, prefix = '', rest = ''] = /^(date|time|[lrx])(.{4,})/.exec(word) ?? [];
  return ((mayBeVerb ? verbs.get(rest) : undefined) ?? nouns.get(rest) ?? []).map((other) => prefix + other);
}

function tableOf(text: string): Table {
  const entries = text.trim().split(/\s+/);
  return new Map(
    entries.map((entry) => {
      const [word = '', others = ''] = entry.replaceAll('\0', ' ').split(':');
      return [word, others.split(',')];
    }),
  );
}

function inflected(table: Table, inflect: (word: string) => string | undefined): Table {
  return new Map(
    [...table].flatMap(([word, others]): [string, string[]][] => {
      const [form, forms] = [inflect(word), others.flatMap((other) => inflect(other) ?? [])];
      return form && forms.length > 0 ? [[form, forms]] : [];
    }),
  );
}

function pluralOf(word: string): string | undefined {
  if (/[^s]s$/.test(word)) return undefined;
  return /[^aeiou]y$/.test(word)
    ? `${word.slice(0, -1)}ies`
    : word + (/(s|x|ch|sh)$/.test(word) ? 'es' : 's');
}

function pastOf(word: string): string | undefined {
  if (IRREGULAR.test(word)) return undefined;
  if (/^[^aeiou]*[aeiou][^aeiouwxy]$|mit$/.test(word)) return `${word}${word.at(-1)}ed`;
  return `${word.replace(/e$/, '').replace(/(?<=[^aeiou])y$/, 'i')}ed`;
}
