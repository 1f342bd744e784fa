import { groupBy, unique } from '../../../base/collections.js';
import { keywordsOfTest, type Node } from '../../graph/graph.js';
import type { FeatureEvidence } from '../evidence/evidence.js';
import { namedHelpers } from '../evidence/helper-names.js';
import { ownTestsOf } from '../evidence/own-tests.js';
import { pagesOf } from '../evidence/pages.js';
import { isPlainProse, sentencesOf } from '../evidence/paragraphs.js';
import { type Draft, detailOn } from './draft.js';
import { isAuxiliary, isImperative, isThirdPerson, withFullStop } from './grammar.js';
import { countMentions, namesOfFeature } from './mentions.js';
import { summariesOf } from './opening.js';
import { headlineOf, purposeFact } from './request.js';

const ARRIVAL = /^(add(ed|s)?|new|introduced?|implement(ed)?|support)\b/i;
/** An entry on a later addition to the feature names it too, but later in the sentence. */
const NAMED_WITHIN = 4;
const PART_OF_IT = /\b(argument|parameter|option|attribute|property)s?\b|\w\(\w+[:=]/i;
const MAX_ENTRY = 240;
const MAX_ANNOUNCED = 3;
const MAX_PROMISES = 5;
const NEW_WORDS = 2;
/** In brackets, or at the end. */
const CREDIT =
  / *(\((?:[^()]*\W)?(#\d|(issue|pr|gh)[ #-]*\d|@\w|by |thanks|(?=\d*[a-f])[0-9a-f]{7,}\b|`\d+`)[^()]*\)|\[[^\]]*\d[^\]]*\]|(?<!`)#\d+(\W*$| \(commit\))|\(commit\)|\b[Tt]hanks\b.*|\b(by )?@[\w-]+\W*$)/g;
const NAME_IN_CODE = /(?<=(?:^|\s)`)([a-z_]\w*(?==)|[a-z]+[\d_]\w+(?=(\(\))?`))/g;
const LABEL = /^[*_]*(\w+( \w+)?|backwards-incompatible)[*_]*:[*_]* /i;
/** What is gone, what went wrong once, what may have changed again, and what changed no behaviour. */
const UNFIT =
  /^use |\b((bug ?)?fix\w*|bugs?|remov\w+|deprecat\w+|revert\w*|renam\w+|refactor\w*|typ(ing|e (hint|annotation))s?|doc(s|ument\w*)?|performance|faster|speed|previous\w*|regression|no longer|instead of|defaults? to|python \d)\b/i;

/** What the changelog said when a feature with no summary arrived, if that is more than `told`. It has its oldest entry last. */
export function announcementFacts(evidence: FeatureEvidence, told: string): Draft[] {
  const headline = headlineOf(evidence);
  // An entry on one of many names does not announce the feature.
  if (headline.length > MAX_ANNOUNCED || summariesOf(evidence).size > 0) return [];
  const symbols = headline.map(({ name }) => name);
  const names = namesOfFeature(evidence);
  const entry = entriesOf(evidence).findLast(
    (each) =>
      ARRIVAL.test(each) &&
      !symbols.some((name) => each.includes(`${name}.`) && !each.endsWith(`${name}.`)) &&
      !PART_OF_IT.test(each) &&
      names.some((name) => each.split(' to ')[0]?.split(' ', NAMED_WITHIN).join(' ').match(name)),
  );
  if (!entry || newWords(evidence, told)(entry).length < NEW_WORDS) return [];
  const text = `In the changelog's words: “${entry}”`;
  return [purposeFact(evidence, text)];
}

/** Entries on the feature that speak of a case which a test is named after, and which `told` leaves out. */
export function promiseFacts(evidence: FeatureEvidence, told: string): Draft[] {
  const { graph, tests } = evidence;
  const newWordsOf = newWords(evidence, told);
  const own = ownTestsOf(evidence);
  const cases = [...tests].flatMap(([test, graded]) =>
    own.has(test.id) ? { words: keywordsOfTest(graph, test), graded } : [],
  );
  const promises = entriesOf(evidence).flatMap((entry) => {
    const words = newWordsOf(entry);
    const named = cases.filter((each) => each.words.some((word) => words.includes(word)));
    return named.length > 0 && hasVerb(entry) ? { entry, tests: named.flatMap(({ graded }) => graded) } : [];
  });
  const headline = headlineOf(evidence);
  const subjectOf = ({ entry }: { entry: string }): Node | undefined =>
    headline.toSorted((a, b) => b.name.length - a.name.length).find(({ name }) => entry.includes(name)) ??
    headline[0];
  return [...groupBy(promises.slice(0, MAX_PROMISES), subjectOf)].flatMap(([node, own]) => {
    const quotes = own.map(({ entry }) => entry);
    const text = ['From the changelog:', ...quotes.map((entry) => `  - ${entry}`)].join('\n');
    const tests = unique(own.flatMap((each) => each.tests));
    return node ? detailOn(evidence, node, { kind: 'behaviour', text, quotes, tests }) : [];
  });
}

/** "Custom separators for `Till`" only names a topic. */
function hasVerb(entry: string): boolean {
  const [first = '', ...rest] = entry.replace(/`[^`]*`/g, 'name').split(' ');
  const isOrder = (isImperative(first) || first.endsWith('ed')) && !/^(for|of)$/.test(rest[0] ?? '');
  return isOrder || rest.some((word) => word === 'now' || isAuxiliary(word) || isThirdPerson(word));
}

/** Finds the words of an entry that `told` lacks. */
function newWords({ graph }: FeatureEvidence, told: string): (entry: string) => string[] {
  const known = new Set(graph.keywords(told));
  return (entry) => graph.keywords(entry.replace(/`[^`]*`/g, '')).filter((word) => !known.has(word));
}

/** The first sentence of each entry that names the feature and tells how it behaves, without its credits. */
function entriesOf(evidence: FeatureEvidence): string[] {
  // A variant behaves otherwise than the project did.
  if (evidence.twists?.length) return [];
  const isNamed = (text: string): boolean => countMentions(evidence, { text }) > 0;
  const entries = pagesOf(evidence)
    .changelogs.filter(({ text }) => isNamed(text))
    .flatMap(({ paragraphs }) => paragraphs())
    .flatMap(({ text, term, headings }, place, all) => {
      const [first = ''] = sentencesOf(text);
      if (!isNamed(first)) return [];
      // A line such as "Bug fixes:" heads a list too.
      const heading = headings.at(-1);
      const label = all.slice(0, place).findLast((each) => !each.isItem && each.headings.at(-1) === heading);
      const isUnfit = UNFIT.test([first, heading?.text, label?.text].join(' '));
      return term || isUnfit
        ? []
        : first
            .replace(LABEL, '')
            .replace(CREDIT, '')
            .replace(/[,;:.\s]+$/, '');
    })
    .filter((entry) => isNamed(entry) && entry.length <= MAX_ENTRY && isPlainProse(entry))
    .filter((entry) => namedHelpers(evidence, entry).length === 0 && !namesWhatIsGone(evidence, entry));
  return unique(entries.map(withFullStop));
}

/** An old entry may speak of a keyword or a function that the code no longer has. */
function namesWhatIsGone({ graph, candidate, notes }: FeatureEvidence, entry: string): boolean {
  const known = new Set([
    ...[...graph.nodes.values()].map(({ ownName }) => ownName),
    ...[...candidate.removed].flatMap((node) => [
      ...graph.codebase.internals(node.id).parameters,
      ...notes.mentionsOf(node).map(({ value }) => value),
    ]),
  ]);
  return (entry.match(NAME_IN_CODE) ?? []).some((name) => !known.has(name));
}
