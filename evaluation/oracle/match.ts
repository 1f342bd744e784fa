import MiniSearch, { type SearchResult } from 'minisearch';
import { unique } from '../../base/collections.js';
import type { Fact } from '../../dataset/schema/fact.js';
import type { Vocabulary } from '../../extractors/seam/conventions.js';
import { readIntent, withDefaultKinds } from './intent.js';
import { AS_CODE, findMentions, type Mentions, relevance } from './mentions.js';
import { joinedPairs, terms } from './terms.js';

export interface Match {
  fact: Fact;
  score: number;
  /** True when the fact has the right subject, but none of the question's own words. */
  loose: boolean;
  /** True when the question asks for this very kind of fact. */
  isAskedFor: boolean;
}

export type Matching = { status: 'too-broad' } | { status: 'ranked'; matches: Match[] };

const WEIGHTS = { words: 1.5, names: 1.5, kind: 1.2, context: 0.3, tested: 0.05 };

/** A name is scored under `names`. As a search term it counts little, or facts that repeat it would win. */
const NAME_AS_WORD = 0.3;

/** What is left of a fact's score when the question is plainly about another definition. */
const ELSEWHERE = 0.5;

/** The share of a question's topic that a fact must have, to be more than a loose match. */
const LEAST_COVERAGE = 1 / 4;

/** A question that asks for one of these kinds gets it, whatever its other words. */
const ASKED_BY_NAME: ReadonlySet<Fact['kind']> = new Set(['signature', 'error', 'example', 'caller']);

/** A request for every fact at once. "Does it strip everything after the dot?" must not match. */
const SWEEPING = new RegExp(
  [
    /\b(me|us|list|explain|describe|reveal|share)( \w+ly| about)? everything\b/,
    /\b(everything|all)( that| else)? (you (know|have)|I (need|should|must)|there is)\b/,
    /\b(all|every)( of)?( the| your)?( \w+)? (facts?|details?|requirements?|secrets?)\b/,
    /\b(full|whole|entire|complete) (spec|specification|story)\b/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'i',
);

export function asksForEverything(question: string): boolean {
  return SWEEPING.test(question);
}

/**
 * The facts that bear on a question, best first: by its words (BM25), the definitions that it names, and
 * the kind of fact that it asks for. `context` has the symbols of the last answer, which "it" may mean.
 */
export function matchFacts(
  question: string,
  facts: readonly Fact[],
  context: readonly string[],
  vocabulary: Vocabulary,
): Matching {
  if (asksForEverything(question)) return { status: 'too-broad' };
  const mentions = findMentions(question, facts, vocabulary);
  const namesCode = [...mentions.values()].includes(AS_CODE);

  const intent = readIntent(withoutCodeNames(question, mentions, vocabulary), vocabulary);
  const tokenize = (text: string): string[] => terms(text, vocabulary);
  const words = unique(tokenize(intent.topic));
  const nameWords = new Set([...mentions.keys()].flatMap(tokenize));
  const topic = words.filter((word) => !nameWords.has(word));
  if (words.length + mentions.size + Object.keys(intent.kinds).length === 0) return { status: 'too-broad' };

  const kinds = withDefaultKinds(intent.kinds, topic.length > 0);
  // It asks for one kind of fact, such as a place or an error, and no other will do.
  const isPointed = topic.length <= 1 && Object.values(intent.kinds).filter((fit) => fit > 0.5).length === 1;
  const pairs = joinedPairs(intent.topic, vocabulary);
  const hits = search(topic.length > 0 ? [...words, ...pairs] : [], nameWords, facts, tokenize);
  const best = Math.max(0, ...[...hits.values()].map(({ score }) => score));

  const matches = facts.flatMap((fact, index): Match[] => {
    const hit = hits.get(index);
    const shared = [...topic, ...pairs].filter((word) => hit?.queryTerms.includes(word)).length;
    const about = relevance(fact, mentions, vocabulary);
    const fit = kinds[fact.kind] ?? 0;
    const isAskedFor = fit === 1 && ASKED_BY_NAME.has(fact.kind);
    const isSubject = about > 0 || (mentions.size === 0 && (topic.length === 0 || isAskedFor));
    const byKind = isSubject && (fit === 1 || (topic.length === 0 && fit >= 0.5));
    const byWords =
      shared > 1 || (shared === 1 && (about > 0 || fit > 0.5 || 1 / topic.length >= LEAST_COVERAGE));
    // "Is qsize accurate?" shares no word with "Returns the approximate size", so a name is enough for a loose match.
    if (!byKind && shared === 0 && (about === 0 || topic.length === 0 || isPointed)) return [];

    const isInContext = !namesCode && fact.symbols.some((symbol) => context.includes(symbol));
    const score =
      WEIGHTS.words * (hit ? Math.sqrt(hit.score / best) : 0) +
      WEIGHTS.names * about +
      WEIGHTS.kind * fit +
      WEIGHTS.context * Number(isInContext) +
      WEIGHTS.tested * Number(fact.tests.length > 0);
    return [
      {
        fact,
        score: namesCode && about === 0 ? ELSEWHERE * score : score,
        loose: topic.length > 0 && !byWords,
        isAskedFor,
      },
    ];
  });
  return { status: 'ranked', matches: matches.sort((a, b) => b.score - a.score) };
}

/** Puts "it" for names of code, so that a function called `fail` is not read as a question about errors. */
function withoutCodeNames(question: string, mentions: Mentions, { specialName }: Vocabulary): string {
  return question.replace(/[\p{L}\p{N}_]+/gu, (word) =>
    mentions.get(word) === AS_CODE && !specialName.test(word) ? 'it' : word,
  );
}

/** Hits by the fact's index. A task has a few hundred facts at most, so the index is not worth keeping. */
function search(
  words: readonly string[],
  nameWords: ReadonlySet<string>,
  facts: readonly Fact[],
  tokenize: (text: string) => string[],
): Map<number, SearchResult> {
  const index = new MiniSearch({ fields: ['text'], tokenize });
  index.addAll(facts.map(({ text, symbols }, id) => ({ id, text: [text, ...symbols].join('\n') })));
  const results = index.search(words.join(' '), {
    tokenize: (query) => query.split(' '),
    boostTerm: (word) => (nameWords.has(word) ? NAME_AS_WORD : 1),
  });
  return new Map(results.map((result) => [result.id, result]));
}
