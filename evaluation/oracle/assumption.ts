import type { Vocabulary } from '../../extractors/seam/conventions.js';

/** The first exception or result that a question takes for granted, if the quoted facts have none of them. */
export function unsupportedAssumption(
  question: string,
  quotes: readonly string[],
  { exceptionSuffixes, literals }: Vocabulary,
): string | undefined {
  const exception = String.raw`\b([A-Z]\w*(?:${exceptionSuffixes.join('|')}))\b`;
  const value = String.raw`\b(?:returns?|defaults? (?:is|to|be)) \`?(${literals.join('|')}|-?\d+(?:\.\d+)?)\b`;
  const assumed = [exception, value].flatMap((pattern) =>
    [...question.matchAll(new RegExp(pattern, 'g'))].map(([, each = '']) => each),
  );
  return assumed.some((each) => quotes.some((quote) => quote.includes(each))) ? undefined : assumed[0];
}
