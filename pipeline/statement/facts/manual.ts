import { codeSpan, inWords } from '../../../base/markdown.js';
import { isDocument, isGuide, isTranslation } from '../../graph/documents.js';
import type { Node } from '../../graph/graph.js';
import type { FeatureEvidence } from '../evidence/evidence.js';
import type { Draft } from './draft.js';
import { guideFacts, plain } from './guide.js';
import { summariesOf } from './opening.js';
import { headlineOf } from './request.js';

const MAX_PAGES = 3;
/** Less than this much text could be in a page by chance. */
const MIN_LETTERS = 20;
const ARRIVAL = /^(add(ed|s)?|new|introduced?|implement(ed)?|support)\b/i;
/** An entry on a later addition to the feature names it too, but later in the sentence. */
const NAMED_WITHIN = 4;
const PART_OF_IT = /\b(argument|parameter|option|attribute|property)s?\b/i;
const MAX_ENTRY = 300;
const MAX_ANNOUNCED = 3;
const NEW_WORDS = 2;

/** The workspace's own documents that name the feature. */
export interface Manual {
  /** Points to them. */
  facts: Draft[];
  /** What a guide says of a feature that has no documentation of its own. */
  purpose: Draft[];
  /** What the changelog said when the feature arrived, if that is more than `told`. */
  history(told: string): Draft[];
  /** The page that already gives a fact. */
  pageOf(draft: Draft): string | undefined;
}

export function readManual(evidence: FeatureEvidence): Manual {
  const headline = headlineOf(evidence);
  const names = headline.map((node) => mentionOf(evidence, node));
  const pages = [...evidence.workspace]
    .filter(([file]) => isDocument(file) && !file.startsWith('.') && !isTranslation(evidence.workspace, file))
    .map(([file, { bytes }]) => {
      const text = bytes.toString();
      return { file, text, mentions: names.flatMap((name) => text.match(name) ?? []).length };
    })
    .filter(({ mentions }) => mentions > 0)
    .map((page) => ({ ...page, letters: lettersOf(page.text) }));

  const guides = pages.filter(({ file }) => isGuide(file)).sort((a, b) => b.mentions - a.mentions);
  const text = `For background, see ${inWords(guides.slice(0, MAX_PAGES).map(({ file }) => codeSpan(file)))}.`;
  const symbols = headline.map(({ name }) => name);
  return {
    purpose: summariesOf(evidence).size > 0 ? [] : guideFacts(evidence, guides, names),
    history: (told) => {
      const known = new Set(evidence.graph.keywords(told));
      const isNews = (entry: string): boolean =>
        evidence.graph.keywords(entry.replace(/`[^`]*`/g, '')).filter((word) => !known.has(word)).length >=
        NEW_WORDS;
      // An entry on one of many names does not announce the feature.
      if (headline.length > MAX_ANNOUNCED) return [];
      return historyFacts(
        pages.filter(({ file }) => !isGuide(file)),
        names,
        symbols,
        isNews,
      );
    },
    facts:
      guides.length > 0
        ? [
            {
              kind: 'location',
              text,
              level: 'fuzzy-1',
              section: 'location',
              isListItem: true,
              symbols,
              tests: [],
            },
          ]
        : [],
    pageOf(draft) {
      const pieces = (draft.quotes ?? [draft.text]).map(lettersOf);
      if (pieces.join('').length < MIN_LETTERS) return undefined;
      return pages.find(({ letters }) => pieces.every((piece) => letters.includes(piece)))?.file;
    },
  };
}

/** A changelog has its oldest entry last. */
function historyFacts(
  changelogs: readonly { text: string }[],
  names: readonly RegExp[],
  symbols: string[],
  isNews: (entry: string) => boolean,
): Draft[] {
  const entries = changelogs
    .flatMap(({ text }) => text.split(/\n\s*[-*] +|\n\s*\n/))
    .map((entry) => plain(entry).split(/(?<=\w\w[`)]?\.) | \(?[[`]?#?\d{2,}| \(?thanks/i)[0] ?? '');
  const entry = entries.findLast(
    (each) =>
      ARRIVAL.test(each) &&
      !symbols.some((name) => each.includes(`${name}.`) && !each.endsWith(`${name}.`)) &&
      each.length <= MAX_ENTRY &&
      !PART_OF_IT.test(each) &&
      names.some((name) => each.split(' to ')[0]?.split(' ', NAMED_WITHIN).join(' ').match(name)),
  );
  const text = `In the changelog's words: “${entry?.replace(/[.\s]*$/, '.')}”`;
  return entry && isNews(entry)
    ? [{ kind: 'purpose', text, level: 'fuzzy-1', section: 'request', symbols, tests: [] }]
    : [];
}

/** A name that is an everyday word counts only after its class or module. */
function mentionOf({ graph }: FeatureEvidence, { id, ownName }: Node): RegExp {
  const owners = graph.codebase.outline(id).importPaths.map((path) => path.split('.').at(-2));
  const lead = /^\p{Ll}+$/u.test(ownName) ? `(${owners.join('|').replace(/[^\p{L}\d_|]/gu, '.')})\\.` : '\\b';
  return new RegExp(`${lead}${ownName}\\b`, 'gu');
}

/** Without markup, which differs between a page and a statement. */
function lettersOf(text: string): string {
  return text.replace(/:\w+:(?=`)|^```\w*|[^\p{L}\d]/gmu, '').toLowerCase();
}
