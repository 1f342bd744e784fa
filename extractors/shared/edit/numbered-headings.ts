import { groupBy } from '../../../base/collections.js';
import type { LineSpan } from './lines.js';
import type { SourceText, Splice } from './source-text.js';

/** As in `# 2. Refunds` or `// Part 2: refunds`. */
const NUMBERED = /^([ \t]*(?:#+|\/\/) (?:\p{L}+ )?)(\d+)[.:)] /mu;

/** Closes the gaps that removed sections leave in a series of headings that counts from one. */
export function renumberHeadings(source: SourceText, spans: readonly LineSpan[]): Splice[] {
  const headings = spans.flatMap(({ kind, firstRow, lastRow, removed }) => {
    const rows = source.rows(firstRow, lastRow);
    const found = kind === 'comment' ? NUMBERED.exec(source.slice(rows)) : null;
    if (!found) return [];
    const [, label = '', number = ''] = found;
    return { label, number, removed, start: rows.start + found.index + label.length };
  });
  return [...groupBy(headings, ({ label }) => label).values()]
    .filter((series) => series.every(({ number }, place) => Number(number) === place + 1))
    .flatMap((series) =>
      series
        .filter(({ removed }) => !removed)
        .flatMap(({ start, number }, place) =>
          Number(number) === place + 1 ? [] : { start, end: start + number.length, text: String(place + 1) },
        ),
    );
}
