import { compareText } from '../../../base/collections.js';
import { sha256 } from '../../../base/fingerprint.js';
import type { Replacement } from '../../../extractors/seam/rewriter.js';
import { splitName } from '../../graph/words.js';
import { NOUNS, PHRASES, PROJECTS, SPELLINGS, VERBS } from './synonyms.js';

type Table = Map<string, string[]>;

const WORD = /\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+/gu;

const verbs = tableOf(VERBS);
const spellings = withPlurals(tableOf(SPELLINGS));
const nouns = withPlurals(tableOf(NOUNS));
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

/** A name with one of its words replaced by each of its `alternatives`. */
function replacing(name: string, alternatives: (word: string, place: number) => string[]): string[] {
  const words = [...name.matchAll(WORD)];
  return words.flatMap(({ 0: word, index }, place) =>
    alternatives(word.toLowerCase(), place)
      .filter((other) => !words.some(([each]) => each.toLowerCase() === other))
      .map((other) => {
        // An abbreviation in a class's name is no reason to shout.
        const model = /\p{Ll}/u.test(name) ? word.replace(/\B./g, (letter) => letter.toLowerCase()) : word;
        return name.slice(0, index) + inCaseOf(model, other) + name.slice(index + word.length);
      }),
  );
}

/** The verb that a function's name starts with, or its first word if that is none. */
export function leadingWord(name: string): string {
  const [first = '', second] = splitName(name);
  return /^a?sync$/.test(first) && second ? second : first;
}

/** One seed gives a verb the same synonym in every name. */
export function withOtherVerb(name: string, seed: number): string[] {
  const verb = leadingWord(name);
  const place = splitName(name).indexOf(verb);
  return replacing(name, (word, at) =>
    at === place ? shuffled(verbs.get(word) ?? [], seed).slice(0, 1) : [],
  );
}

export function respelt(name: string, isFixed: (word: string) => boolean = () => false): string[] {
  return replacing(name, (word) => (isFixed(word) ? [] : (spellings.get(word) ?? [])));
}

/** For a key or a label. A word that is one of the project's own `terms` can only be spelt otherwise. */
export function otherKeys(key: string, terms: ReadonlySet<string>, seed: number): string[] {
  const synonyms = replacing(key, (word) => (terms.has(word) ? [] : shuffled(nouns.get(word) ?? [], seed)));
  return [...respelt(key), ...synonyms];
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

function tableOf(text: string): Table {
  const entries = text.trim().split(/\s+/);
  return new Map(
    entries.map((entry) => {
      const [word = '', others = ''] = entry.replaceAll('\0', ' ').split(':');
      return [word, others.split(',')];
    }),
  );
}

function withPlurals(table: Table): Table {
  const plurals = [...table].map(([word, others]) => [pluralOf(word), others.map(pluralOf)] as const);
  return new Map([...plurals, ...table]);
}

export function pluralOf(word: string): string {
  if (/[^s]s$/.test(word)) return word;
  return /[^aeiou]y$/.test(word)
    ? `${word.slice(0, -1)}ies`
    : word + (/(s|x|ch|sh)$/.test(word) ? 'es' : 's');
}
