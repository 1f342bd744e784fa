import { unique } from '../../base/collections.js';
import type { Fact } from '../../dataset/schema/fact.js';
import type { Vocabulary } from '../../extractors/seam/conventions.js';
import { identifiers, stems } from './terms.js';

/** How surely a question means each name that it mentions, from 0 to 1. */
export type Mentions = ReadonlyMap<string, number>;

export const AS_CODE = 1;
const AS_WORD = 0.75;
const PARAPHRASED = 0.5;

/** What a member's fact is worth to a question about its class. */
const THROUGH_HOLDER = 0.7;
/** What a fact is worth if it only has the name in its text. */
const IN_PASSING = 0.5;

function parts(symbol: string): { name: string; holder: string } {
  const path = identifiers(symbol);
  return { name: path.at(-1) ?? '', holder: path.at(-2) ?? '' };
}

/** The names that a text writes as code: in backticks, called, or with a dot. */
function codeNames(text: string): Set<string> {
  return new Set(identifiers((text.match(/`[^`]+`|\b\w+(?=\(|\.\w)|(?<=\w\.)\w+/g) ?? []).join(' ')));
}

/** Whether a fact's text says which definition it is about. */
export function namesItsSubject({ symbols, text }: Fact, vocabulary: Vocabulary): boolean {
  const named = codeNames(text);
  const isNamed = (symbol: string): boolean => {
    const { name, holder } = parts(symbol);
    if (holder === '') return named.has(name);
    return text.includes(`${holder}.${name}`) || (vocabulary.impliedMember.test(name) && named.has(holder));
  };
  return symbols.length === 0 || symbols.some(isNamed);
}

export function findMentions(question: string, facts: readonly Fact[], vocabulary: Vocabulary): Mentions {
  const names = unique(facts.flatMap(({ symbols }) => symbols.flatMap((each) => Object.values(parts(each)))));
  const written = new Set(identifiers(question));
  const asCode = codeNames(question);
  const said = new Set(stems(question, vocabulary));

  const certainty = (name: string): number => {
    if (written.has(name)) return asCode.has(name) || /[_\p{Lu}]/u.test(name) ? AS_CODE : AS_WORD;
    const words = stems(name, vocabulary);
    return words.length > 0 && words.every((word) => said.has(word)) ? PARAPHRASED : 0;
  };
  return new Map(names.map((name) => [name, certainty(name)] as const).filter(([, value]) => value > 0));
}

/** How much a fact is about the names mentioned. Above 1 when both a member and its class are mentioned. */
export function relevance({ kind, symbols, text }: Fact, mentions: Mentions, vocabulary: Vocabulary): number {
  const of = (name: string): number => mentions.get(name) ?? 0;
  const direct = symbols.map(parts).map(({ name, holder }) => {
    const inherited = of(holder) * (vocabulary.impliedMember.test(name) ? 1 : THROUGH_HOLDER);
    return Math.max(of(name), inherited) + Math.min(of(name), inherited) / 2;
  });
  const said = new Set([...identifiers(text), ...stems(text, vocabulary)]);
  const passing = [...mentions.keys()].filter(
    (name) => said.has(name) || said.has(stems(name, vocabulary).join(' ')),
  );
  return Math.max(
    0,
    // A purpose lists every name, and tells little of any.
    ...direct.map((value) => (kind === 'purpose' ? IN_PASSING : 1) * value),
    ...passing.map((name) => IN_PASSING * of(name)),
  );
}
