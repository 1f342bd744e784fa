import { oneLine } from '../../cli/terminal/printable.js';

export type Row = readonly (string | number)[];

/** A Markdown table, or nothing where there are no rows. */
export function table(header: readonly string[], rows: readonly Row[]): string {
  if (rows.length === 0) return '';
  const line = (row: Row): string =>
    `| ${row.map((cell) => oneLine(String(cell)).replaceAll('|', '\\|')).join(' | ')} |`;
  return [line(header), `|${'---|'.repeat(header.length)}`, ...rows.map(line)].join('\n');
}

/** The first few of a list that may be long. */
export function some(items: readonly string[]): string {
  const more = items.length > 3 ? ` and ${items.length - 3} more` : '';
  return items.slice(0, 3).join(', ') + more;
}
