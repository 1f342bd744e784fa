import { codeSpan } from '../../../base/markdown.js';
import type { FeatureEvidence } from '../evidence/evidence.js';
import { namedHelpers } from '../evidence/helper-names.js';
import type { Draft } from './draft.js';
import { headlineOf } from './request.js';

const LENGTH = { fewestWords: 6, mostCharacters: 400 };
const NAMED_WITHIN = 4;
const HEADING = /^#+ +(.+)$|^(.+)\n([-=~^"])\3{2,}$/;
const MARKUP = /[|<>[\]]|::/;
const NEEDS_CONTEXT = /^(It|This|These|They|For|See|Note)\b/;

/** What a guide says that the feature is for: the start of its own section, or else a sentence that starts with it. */
export function guideFacts(
  evidence: FeatureEvidence,
  guides: readonly { file: string; text: string }[],
  names: readonly RegExp[],
): Draft[] {
  const symbols = headlineOf(evidence).map(({ name }) => name);
  const isProse = (text: string): boolean =>
    /^[\p{Lu}`].*\.$/u.test(text) &&
    text.split(' ').length >= LENGTH.fewestWords &&
    text.length <= LENGTH.mostCharacters &&
    !MARKUP.test(text) &&
    namedHelpers(evidence, text).length === 0;
  const isItsHeading = (block = ''): boolean => {
    const [, marked, underlined] = HEADING.exec(block) ?? [];
    return (marked ?? underlined)?.replace(/[`()]/g, '') === symbols[0];
  };
  const startsWithIt = (sentence: string): boolean =>
    !NEEDS_CONTEXT.test(sentence) &&
    names.some((name) => sentence.split(' ', NAMED_WITHIN).join(' ').match(name));

  const blocks = guides.flatMap(({ file, text }) =>
    text.split(/\n\s*\n/).map((block, place, all) => ({
      file,
      sentences: plain(block)
        .trim()
        .split(/(?<=\w\w[`)]?\.) (?=[\p{Lu}`])/u),
      isFirst: isItsHeading(all[place - 1]?.trim()),
    })),
  );
  const quotes = [
    ...blocks.flatMap(({ file, sentences, isFirst }) =>
      isFirst ? [2, 1].map((count) => ({ file, quote: sentences.slice(0, count).join(' ') })) : [],
    ),
    ...blocks.flatMap(({ file, sentences }) =>
      sentences.filter(startsWithIt).map((quote) => ({ file, quote })),
    ),
  ];
  const found = quotes.find(({ quote }) => isProse(quote));
  if (!found) return [];
  const text = `As ${codeSpan(found.file)} puts it: “${found.quote}”`;
  return [{ kind: 'purpose', text, level: 'fuzzy-1', section: 'request', symbols, tests: [] }];
}

/** On one line, with Markdown's marks for code. */
export function plain(text: string): string {
  return text
    .replace(/(:\w+)+:`(~[\w.]*\.)?/g, '`')
    .replaceAll('``', '`')
    .replace(/\s+/g, ' ');
}
