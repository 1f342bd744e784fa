import { oneLine } from './printable.js';

export { duration } from '../../base/quantities.js';

export type Cell = string | number | null;

/** Columns of numbers are aligned right. A null is an empty cell. */
export function columns(rows: readonly (readonly Cell[])[]): string {
  const shown = rows.map((row) => row.map(show));
  const layout = (rows[0] ?? []).map((_, column) => ({
    width: shown.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0),
    numeric: rows.some((row) => typeof row[column] === 'number'),
  }));
  const lines = shown.map((row) =>
    layout.map(({ width, numeric }, column) => (row[column] ?? '')[numeric ? 'padStart' : 'padEnd'](width)),
  );
  return lines.map((cells) => cells.join('  ').trimEnd()).join('\n');
}

/** Columns under a header, or nothing where there are no rows. */
export function table(header: readonly string[], rows: readonly (readonly Cell[])[]): string {
  return rows.length === 0 ? '' : columns([header, ...rows]);
}

/** An indented body under a heading, or nothing where there is no body. */
export function section(heading: string, body: string): string {
  return body && `${heading}\n${body.replace(/^(?=.)/gm, '  ')}`;
}

export function count(number: number, noun: string): string {
  return `${show(number)} ${noun}${number === 1 ? '' : 's'}`;
}

function show(cell: Cell): string {
  return typeof cell === 'number' ? cell.toLocaleString('en-US') : oneLine(cell ?? '');
}
