import { groupBy } from '../../../../base/collections.js';
import type { FileReplacement, Twist } from '../../../seam/rewriter.js';
import { type Feature, hasWord, isOutgoing, type Prose, proseOf, replaceIn } from './feature.js';

/** A word by itself, or one that introduces a value, as in `size=` or `line {}:`. */
const LABEL =
  /^([A-Za-z][a-z]{2,})$|(?<![\w{%\\-]|%\()([A-Za-z][a-z]{2,})(?==[%{]|=$|: ?[%{]|: ?$| [%{]| $)/g;

/** Changes a word that the feature reads or writes inside longer texts, such as a column's heading. */
export function labelTwists(feature: Feature): Twist[] {
  const { rest, request } = feature;
  const testTexts = feature.testTexts.map(proseOf);
  const labels = feature.texts
    .filter(({ text }) => text.split(/\s+/).length <= 3 || !/[a-z] [a-z]+ [a-z]/.test(text))
    .flatMap((site) => [...site.text.matchAll(LABEL)].map(({ 0: word, index }) => ({ site, word, index })));
  const parameters = feature
    .code('parameters')
    .map(({ text }) => text)
    .join(' ');

  return [...groupBy(labels, ({ word }) => word)].flatMap(([from, places]): Twist[] => {
    const [{ site }] = places;
    // One of the same length moves nothing in a table.
    const [to] = request.thesaurus
      .otherNames(from)
      .filter((word) => !testTexts.some(({ text }) => hasWord(text, word)))
      .sort((a, b) => Math.abs(a.length - from.length) - Math.abs(b.length - from.length));
    const isShared = rest.includes(`'${from}'`) || rest.includes(`"${from}"`) || hasWord(parameters, from);
    const isInside = testTexts.some(({ text }) => text !== from && hasWord(text, from));
    if (!to || isShared || !isInside || places.some((place) => isOutgoing(place.site))) return [];
    const inEitherCase = (
      passages: readonly Prose[],
      pattern: (word: string) => string,
    ): FileReplacement[] => [
      ...replaceIn(passages, new RegExp(pattern(from), 'g'), to),
      ...(/^[a-z]/.test(from)
        ? replaceIn(passages, new RegExp(pattern(capitalised(from)), 'g'), capitalised(to))
        : []),
    ];
    const edits = [
      ...places.map(({ site, index }) => site.replace(to, index, index + from.length)),
      ...inEitherCase(testTexts, (word) => `(?<![\\w.])${word}(?!\\w)`),
      ...inEitherCase(
        feature.documentation,
        (word) => `(?<=['"\`])${word}(?=['"\`]|[ :=][^\`\\n]*\`)|(?<=[(<].*)\\b${word}(?==)`,
      ),
    ];
    return [{ kind: 'text', definition: feature.ownerOf(site).id, from, to, edits }];
  });
}

function capitalised(word: string): string {
  return word.replace(/^./, (letter) => letter.toUpperCase());
}
