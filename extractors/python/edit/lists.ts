import { groupBy } from '../../../collections.js';
import type { ListItem } from '../syntax/imports.js';
import type { SourceText, Splice } from '../syntax/source-text.js';

export interface List<T extends ListItem> {
  items: readonly T[];
  closingBracket: number | undefined;
  /** A tuple of one item needs its comma. */
  isTuple: boolean;
}

/** Takes items out of an import or `__all__`, and leaves the others as they were laid out. */
export function cutList<T extends ListItem>(
  source: SourceText,
  list: List<T>,
  isRemoved: (item: T) => boolean,
): Splice[] {
  const { items, closingBracket } = list;
  const kept = items.filter((item) => !isRemoved(item));
  const [first] = items;
  if (!first || kept.length === items.length) return [];
  if (kept.length === 0) {
    const start = source.text.slice(0, first.start).trimEnd().length;
    const isAfterComment =
      source.text.slice(start, first.start).includes('\n') && !/[[(]/.test(source.text[start - 1] ?? '');
    return [{ start: isAfterComment ? first.start : start, end: closingBracket ?? first.start }];
  }

  const rows = groupBy(items, ({ row }) => row);
  const emptiedRows = [...rows.keys()].filter((row) => {
    const onRow = rows.get(row) ?? [];
    return closingBracket !== undefined && onRow.every(isRemoved) && holdsNothingElse(source, row, onRow);
  });
  const remaining = items.filter(({ row }) => !emptiedRows.includes(row));
  const splices = [
    ...emptiedRows.map((row) => source.rows(row, row)),
    ...remaining.filter(isRemoved).map((item) => withSeparator(item, kept)),
  ];

  const [only] = kept;
  const last = remaining.at(-1);
  if (list.isTuple && kept.length === 1 && only && last && !/^\s*,/.test(source.text.slice(last.end))) {
    splices.push({ start: only.end, end: only.end, text: ',' });
  }
  return splices;
}

/** An item with the comma that joins it to a neighbour that stays, on the same line if there is one. */
function withSeparator(item: ListItem, kept: readonly ListItem[]): Splice {
  const previous = kept.findLast(({ start }) => start < item.start);
  const next = kept.find(({ start }) => start > item.start);
  const joinsNext = next && (next.row === item.row || previous?.row !== item.row);
  return joinsNext
    ? { start: item.start, end: next.start }
    : { start: previous?.end ?? item.start, end: item.end };
}

function holdsNothingElse(source: SourceText, row: number, items: readonly ListItem[]): boolean {
  const before = source.text.slice(source.startOfRow(row), items[0]?.start);
  const after = source.text.slice(items.at(-1)?.end, source.endOfRow(row));
  return before.trim() === '' && /^\s*,?\s*(#.*)?$/.test(after);
}
