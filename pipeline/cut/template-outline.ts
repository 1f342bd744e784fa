import type { Mention } from '../../extractors/seam/study.js';
import type { TemplatePart } from '../../extractors/seam/templates.js';
import type { Graph } from '../graph/graph.js';
import type { Template } from '../graph/templates.js';

/** A shorter text is a part of another by chance. */
const MIN_QUOTE = 4;

/** What a statement says of a template: no markup and no conditions, and only the wording that the tests quote. */
export function outlineTemplate(
  { codebase }: Graph,
  { content }: Template,
  ofTests: readonly Mention[],
): TemplatePart[] {
  const quotes = ofTests.flatMap(({ kind, value }) => (kind === 'text' ? value.trim() : []));
  const holds = (whole: string, part: string): boolean => part.length >= MIN_QUOTE && whole.includes(part);
  // A single word of a test is more likely a key or a field's name than a part of a sentence.
  const isQuoted = (text: string): boolean =>
    quotes.some((quote) => holds(quote, text) || (quote.includes(' ') && holds(text, quote)));
  const parts = codebase.conventions.templates?.partsOf(content) ?? [];
  return parts.filter(({ kind, text }) => kind !== 'wording' || isQuoted(text));
}
