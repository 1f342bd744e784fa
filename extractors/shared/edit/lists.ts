import { groupBy } from '../../../base/collections.js';
import { cutLines, type EditedFile } from './lines.js';
import type { Splice } from './source-text.js';

/** An entry of a comma-separated list, by its place in the file. */
export interface ListItem {
  start: number;
  end: number;
  row: number;
}

export interface CommaList<T extends ListItem> {
  items: readonly T[];
  /** What lies between them. A list without any gets round ones when it is emptied. */
  brackets?: Splice;
  /** A tuple of one item needs its comma. */
  isTuple: boolean;
}

/** Takes items out of a list, such as that of an import, and leaves the others as they were laid out. */
export function cutList<T extends ListItem>(
  file: EditedFile,
  list: CommaList<T>,
  isRemoved: (item: T) => boolean,
): Splice[] {
  const { source } = file;
  const { items, brackets } = list;
  const kept = items.filter((item) => !isRemoved(item));
  const [first, last] = [items[0], items.at(-1)];
  if (!first || !last || kept.length === items.length) return [];
  if (kept.length === 0) {
    const comma = /^ *,/.exec(source.text.slice(last.end))?.[0] ?? '';
    return [brackets ?? { start: first.start, end: last.end + comma.length, text: '()' }];
  }

  const rows = groupBy(items, ({ row }) => row);
  const emptiedRows = [...rows.keys()].filter((row) => {
    const onRow = rows.get(row) ?? [];
    return brackets !== undefined && onRow.every(isRemoved) && holdsNothingElse(file, row, onRow);
  });
  const remaining = items.filter(({ row }) => !emptiedRows.includes(row));
  const lines = [...rows.keys()].map((row) => ({
    firstRow: row,
    lastRow: row,
    kind: 'entry' as const,
    removed: emptiedRows.includes(row),
  }));
  const splices = [
    ...cutLines(file, lines, { firstRow: brackets ? source.rowAt(brackets.start) + 1 : first.row }),
    ...remaining.filter(isRemoved).map((item) => withSeparator(item, kept)),
  ];

  const [only] = kept;
  const after = source.text.slice(remaining.at(-1)?.end, brackets?.end ?? source.endOfRow(last.row));
  const needsComma =
    list.isTuple && kept.length === 1 && !new RegExp(`^(\\s|${file.lineComment}.*\\n)*,`).test(after);
  if (only && needsComma) splices.push({ start: only.end, end: only.end, text: ',' });
  return splices;
}

/** An item with the comma that joins it to a neighbour that stays, on the same line if there is one. */
export function withSeparator(item: ListItem, kept: readonly ListItem[]): Splice {
  const previous = kept.findLast(({ start }) => start < item.start);
  const next = kept.find(({ start }) => start > item.start);
  const joinsNext = next && (next.row === item.row || previous?.row !== item.row);
  return joinsNext
    ? { start: item.start, end: next.start }
    : { start: previous?.end ?? item.start, end: item.end };
}

function holdsNothingElse(
  { source, lineComment }: EditedFile,
  row: number,
  items: readonly ListItem[],
): boolean {
  const before = source.text.slice(source.startOfRow(row), items[0]?.start);
  const after = source.text.slice(items.at(-1)?.end, source.endOfRow(row));
  return before.trim() === '' && new RegExp(`^\\s*,?\\s*(${lineComment}.*)?$`).test(after);
}
