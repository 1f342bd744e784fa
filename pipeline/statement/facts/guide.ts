import { posix } from 'node:path';
import { groupBy, unique } from '../../../base/collections.js';
import { codeSpan, inWords } from '../../../base/markdown.js';
import { oncePer } from '../../../base/once-per.js';
import { isCallable } from '../../graph/graph.js';
import type { FeatureEvidence } from '../evidence/evidence.js';
import { namedHelpers } from '../evidence/helper-names.js';
import { lettersOf, type Page, pagesOf } from '../evidence/pages.js';
import { isPlainProse, sentencesOf } from '../evidence/paragraphs.js';
import { passagesOf } from '../evidence/passages.js';
import { type Draft, detailOn } from './draft.js';
import { countMentions, namesOfFeature, sectionOn } from './mentions.js';
import { summariesOf } from './opening.js';
import { headlineOf, purposeFact } from './request.js';

const MAX_PAGES = 3;
const IN_PASSING = 2;
const FEWEST_WORDS = 4;
const MAX_PARAGRAPH = 500;
const MAX_SECTION = 1400;
const MAX_SECTIONS = 8;
const NAMED_WITHIN = 4;
/** Less than this much text could be in a page by chance. */
const MIN_LETTERS = 20;
const NEEDS_CONTEXT = /^(It|This|These|They|For|See|Note)\b/;
const POINTS_AWAY =
  /\b(above|below|following|here|examples?|like (this|so)|see|as follows|we|our|do(es)? this)\b/i;

/** What a guide says that the feature is for, where it has no summary: the start of its section, or a sentence that starts with it. */
export function purposeFacts(evidence: FeatureEvidence): Draft[] {
  const headline = headlineOf(evidence);
  if (!headline[0] || summariesOf(evidence).size > 0) return [];
  const names = namesOfFeature(evidence);
  const startsWithIt = (sentence: string): boolean =>
    !NEEDS_CONTEXT.test(sentence) &&
    names.some((name) => sentence.split(' ', NAMED_WITHIN).join(' ').match(name));

  const section = sectionOn(evidence, headline[0]);
  const opening = section && proseOf(evidence, section.paragraphs[0]?.text ?? '');
  const found = opening
    ? { file: section.file, quote: sentencesOf(opening).slice(0, 2).join(' ') }
    : guidesNaming(evidence)
        .flatMap(({ file, paragraphs }) =>
          paragraphs().flatMap(({ text }) => sentencesOf(text).map((quote) => ({ file, quote }))),
        )
        .find(({ quote }) => startsWithIt(quote) && proseOf(evidence, quote) === quote);
  if (!found) return [];
  const text = `As ${codeSpan(found.file)} puts it: “${found.quote}”`;
  return [purposeFact(evidence, text)];
}

/** The prose of the guides' sections on definitions that have little documentation of their own, less what `told` has. */
export function sectionFacts(evidence: FeatureEvidence, told: string): Draft[] {
  const known = lettersOf(told);
  const terse = evidence.named.filter(
    (node) => (isCallable(node) || node.kind === 'class') && passagesOf(evidence, node).length <= 1,
  );
  const sections = terse.flatMap((node) => {
    const section = sectionOn(evidence, node);
    return section ? { node, ...section } : [];
  });
  return [...groupBy(sections, ({ heading }) => heading).values()]
    .slice(0, MAX_SECTIONS)
    .flatMap(([{ node, paragraphs }]) => {
      let length = 0;
      return paragraphs.flatMap(({ text: written, term, isItem }) => {
        const news = sentencesOf(written).filter((sentence) => !known.includes(lettersOf(sentence)));
        const text = term ? undefined : proseOf(evidence, news.join(' '));
        length += text?.length ?? 0;
        if (!text || length > MAX_SECTION) return [];
        return detailOn(evidence, node, { kind: 'behaviour', text, level: 'fuzzy-3', isListItem: isItem });
      });
    });
}

/** Its sentences as far as they can stand without their page, if they make a paragraph. */
export function proseOf(evidence: FeatureEvidence, written: string): string | undefined {
  const sentences = sentencesOf(written);
  const end = sentences.findIndex((sentence) => POINTS_AWAY.test(sentence) || sentence.endsWith(':'));
  const text = sentences.slice(0, end < 0 ? undefined : end).join(' ');
  const isProse =
    /^[\p{Lu}`].*[.!]$/u.test(text) &&
    text.split(' ').length >= FEWEST_WORDS &&
    text.length <= MAX_PARAGRAPH &&
    isPlainProse(text) &&
    namedHelpers(evidence, text).length === 0;
  return isProse ? text : undefined;
}

/** Points to the pages that have a section on the feature, or else name it more than in passing. */
export function backgroundFacts(evidence: FeatureEvidence): Draft[] {
  const naming = guidesNaming(evidence).filter(({ mentions }, place) => place === 0 || mentions > IN_PASSING);
  const all = unique([...filesWithSection(evidence), ...naming.map(({ file }) => file)]);
  // Beside the page that is named after its module, those in the same folder are about its siblings.
  const own = all.find((file) => posix.parse(file).name === posix.parse(evidence.candidate.lead.file).name);
  const files = all
    .filter((file) => !own || file === own || posix.dirname(file) !== posix.dirname(own))
    .slice(0, MAX_PAGES);
  if (files.length === 0) return [];
  const text = `For background, see ${inWords(files.map(codeSpan))}.`;
  const symbols = headlineOf(evidence).map(({ name }) => name);
  return [
    { kind: 'location', text, level: 'fuzzy-1', section: 'location', isListItem: true, symbols, tests: [] },
  ];
}

/** Finds the page on the feature that already gives a fact. */
export function pageFinder(evidence: FeatureEvidence): (draft: Draft) => string | undefined {
  const { guides, changelogs } = pagesOf(evidence);
  const withSection = filesWithSection(evidence);
  const pages = [...guides, ...changelogs]
    .filter((page) => withSection.includes(page.file) || countMentions(evidence, page) > 0)
    .map(({ file, text }) => ({ file, letters: lettersOf(text) }));
  return (draft) => {
    const pieces = (draft.quotes ?? [draft.text]).map(lettersOf);
    if (pieces.join('').length < MIN_LETTERS) return undefined;
    return pages.find(({ letters }) => pieces.every((piece) => letters.includes(piece)))?.file;
  };
}

function filesWithSection(evidence: FeatureEvidence): string[] {
  return headlineOf(evidence)
    .slice(0, MAX_SECTIONS)
    .flatMap((node) => sectionOn(evidence, node)?.file ?? []);
}

const guidesNaming = oncePer((evidence: FeatureEvidence): (Page & { mentions: number })[] =>
  pagesOf(evidence)
    .guides.map((page) => ({ ...page, mentions: countMentions(evidence, page) }))
    .filter(({ mentions }) => mentions > 0)
    .sort((a, b) => b.mentions - a.mentions),
);
