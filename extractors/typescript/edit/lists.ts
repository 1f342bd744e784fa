import type { Node } from 'oxc-parser';
import { cutLines, type EditedFile, type LineSpan } from '../../shared/edit/lines.js';
import { withSeparator } from '../../shared/edit/lists.js';
import type { Splice } from '../../shared/edit/source-text.js';
import type { CodeText } from '../syntax/code-text.js';
import type { Range } from '../syntax/tree.js';

export interface CutFile extends EditedFile {
  source: CodeText;
}

/** Statements, a class's members, or anything between commas. */
export interface NodeList {
  items: readonly Node[];
  hasCommas: boolean;
  isFile?: boolean;
}

interface Item extends Range {
  row: number;
  isRemoved: boolean;
}

/** Items that share a line, and so go as lines only together. */
interface Row extends LineSpan {
  items: [Item, ...Item[]];
}

/** Takes items out of a list, with their comments, and leaves the others as they were laid out. */
export function cutItems(file: CutFile, list: NodeList, isRemoved: (node: Node) => boolean): Splice[] {
  const { source } = file;
  const items = list.items
    .filter(({ type }) => type !== 'EmptyStatement')
    .map((node): Item => {
      const range = source.extentOf(node);
      return { ...range, row: source.rowAt(range.start), isRemoved: isRemoved(node) };
    });
  const rows = rowsOf(source, items);
  for (const row of rows)
    row.removed = row.items.every((item) => item.isRemoved) && fillsLines(source, row, list);

  const opening = source.previousCode(items[0]?.start ?? 0);
  const firstRow = list.isFile ? 0 : lastRowFrom(source, opening) + 1;
  const remaining = rows.flatMap((row) => (row.removed ? [] : row.items));
  const kept = items.filter((item) => !item.isRemoved);
  const splices = [
    ...cutLines(file, rows, { firstRow, isFile: list.isFile }),
    ...remaining
      .filter((item) => item.isRemoved)
      .map((item) => (list.hasCommas ? withSeparator(item, kept) : withSpace(source, item))),
  ];

  // A list that ended without a comma still does.
  const commaAfter = (item: Item | undefined): number | undefined =>
    item && source.text[source.nextCode(item.end)] === ',' ? source.nextCode(item.end) : undefined;
  const comma =
    list.hasCommas && commaAfter(items.at(-1)) === undefined ? commaAfter(remaining.at(-1)) : undefined;
  return comma === undefined ? splices : [...splices, { start: comma, end: comma + 1 }];
}

function rowsOf(source: CodeText, items: readonly Item[]): Row[] {
  const rows: Row[] = [];
  for (const item of items) {
    const [firstRow, lastRow] = [firstRowTo(source, item.start), lastRowFrom(source, item.end)];
    const open = rows.at(-1);
    if (open && firstRow <= open.lastRow) {
      open.items.push(item);
      open.lastRow = lastRow;
    } else {
      rows.push({
        items: [item],
        firstRow,
        lastRow,
        kind: lastRow > firstRow ? 'definition' : 'entry',
        removed: false,
      });
    }
  }
  return rows;
}

/** The row of a position, or an earlier one where a comment runs into that row. */
function firstRowTo(source: CodeText, position: number): number {
  const row = source.rowAt(position);
  const comment = source.commentAt(source.startOfRow(row));
  return comment && source.rowAt(comment.start) < row ? firstRowTo(source, comment.start) : row;
}

function lastRowFrom(source: CodeText, position: number): number {
  const row = source.rowAt(position);
  const comment = source.commentAt(source.endOfRow(row));
  return comment && source.rowAt(comment.end) > row ? lastRowFrom(source, comment.end) : row;
}

function fillsLines(source: CodeText, { items, firstRow, lastRow }: Row, { hasCommas }: NodeList): boolean {
  const [start, end] = [source.startOfRow(firstRow), source.endOfRow(lastRow)];
  const past = (position: number, mark: string): number => {
    const next = source.nextCode(position);
    return source.text[next] === mark && next < end ? source.nextCode(next + 1) : next;
  };
  const first = hasCommas ? source.nextCode(start) : past(start, ';');
  const next = past(items.at(-1)?.end ?? end, hasCommas ? ',' : ';');
  // Its comma may start the next line.
  return first >= items[0].start && next >= end && source.text[next] !== ',';
}

/** A statement on a line that stays. */
function withSpace(source: CodeText, { start, end }: Item): Splice {
  const after = /^;?[ \t]*/.exec(source.text.slice(end, end + 80))?.[0] ?? '';
  const endsLine = /^(\r?\n|$)/.test(source.text.slice(end + after.length, end + after.length + 2));
  const before = endsLine
    ? (/[ \t]*$/.exec(source.text.slice(Math.max(0, start - 80), start))?.[0] ?? '')
    : '';
  return { start: start - before.length, end: end + after.length };
}
