import type { SourceText, Splice } from '../syntax/source-text.js';
import type { Block, Statement } from '../syntax/statement.js';

/** Whole lines of a block: a statement with the comment on top of it, or a comment that stands alone. */
interface Item {
  firstRow: number;
  lastRow: number;
  isNote: boolean;
  removed: boolean;
}

export interface BlockCut {
  source: SourceText;
  isRemoved(statement: Statement): boolean;
  /** Matches a comment that speaks of something removed. */
  mentionsRemoved(text: string): boolean;
}

const PERMANENT_COMMENT =
  /^#!|coding[:=]|copyright|licen[cs]e|spdx|^\s*#\s*(fmt|isort|ruff|flake8|pylint|mypy|pyright):/im;

/** Deletes a block's removed statements with their comments, and closes the gaps. */
export function cutBlock(block: Block, cut: BlockCut, isModule: boolean): Splice[] {
  const { source } = cut;
  if (!block.statements.some(cut.isRemoved)) return [];
  const items = itemsOf(block, cut, isModule);
  markOrphanedNotes(items, cut, isModule);

  const splices: Splice[] = [];
  for (let index = 0; index < items.length; index++) {
    const [before, first] = [items[index - 1], items[index]];
    if (!first?.removed) continue;
    while (items[index + 1]?.removed) index++;
    const [last = first, after] = [items[index], items[index + 1]];
    splices.push(source.rows(...rowsToDelete({ before, first, last, after }, block)));
  }

  const [first] = block.statements;
  if (!isModule && first && block.statements.every(cut.isRemoved)) {
    const start = source.startOfRow(block.firstRow);
    splices.push({ start, end: start, text: `${source.indentation(first.firstRow)}pass${source.newline}` });
  }
  return splices;
}

interface Run {
  before: Item | undefined;
  first: Item;
  last: Item;
  after: Item | undefined;
}

/** Of the blank lines on the two sides, the wider gap stays: it is the one that the neighbours need. */
function rowsToDelete({ before, first, last, after }: Run, block: Block): [number, number] {
  if (!after) return [before ? before.lastRow + 1 : block.firstRow, last.lastRow];
  const keepsGapAbove = !before || first.firstRow - before.lastRow >= after.firstRow - last.lastRow;
  return keepsGapAbove ? [first.firstRow, after.firstRow - 1] : [before.lastRow + 1, last.lastRow];
}

function itemsOf(block: Block, cut: BlockCut, isModule: boolean): Item[] {
  const { source } = cut;
  const items: Item[] = [];
  let row = block.firstRow;
  for (const [index, statement] of block.statements.entries()) {
    const notes = notesBetween(source, row, statement.firstRow);
    const removed = cut.isRemoved(statement);
    const top = notes.at(-1);
    const isAttached =
      top?.lastRow === statement.firstRow - 1 &&
      !isPermanent(top, source) &&
      !(headsSurvivors(block.statements.slice(index), cut) && !cut.mentionsRemoved(textOf(top, source)));
    if (isAttached) notes.pop();
    items.push(...notes, {
      firstRow: isAttached ? top.firstRow : statement.firstRow,
      lastRow: statement.lastRow,
      isNote: false,
      removed,
    });
    row = statement.lastRow + 1;
  }
  return isModule ? [...items, ...notesBetween(source, row, source.rowCount)] : items;
}

/** A comment above several lines that follow one another is about all of them. */
function headsSurvivors([first, second, ...rest]: Statement[], cut: BlockCut): boolean {
  if (!first || !second || !cut.isRemoved(first) || second.firstRow !== first.lastRow + 1) return false;
  return !cut.isRemoved(second) || headsSurvivors([second, ...rest], cut);
}

function notesBetween(source: SourceText, from: number, to: number): Item[] {
  const notes: Item[] = [];
  for (let row = from; row < to; row++) {
    if (source.isBlank(row)) continue;
    const open = notes.at(-1);
    if (open?.lastRow === row - 1) open.lastRow = row;
    else notes.push({ firstRow: row, lastRow: row, isNote: true, removed: false });
  }
  return notes;
}

/** A free-standing comment goes when all that it heads is gone, or when it is about a removed neighbour. */
function markOrphanedNotes(items: Item[], { source, mentionsRemoved }: BlockCut, isModule: boolean): void {
  for (const [index, note] of [...items.entries()].reverse()) {
    if (!note.isNote || isPermanent(note, source) || (isModule && index === 0)) continue;
    const following = items.slice(index + 1);
    const next = following.findIndex((item) => item.isNote);
    const section = next < 0 ? following : following.slice(0, Math.max(next, 1));
    const isBeside = items[index - 1]?.removed === true || following[0]?.removed === true;
    note.removed =
      (section.length > 0 && section.every((item) => item.removed)) ||
      (isBeside && mentionsRemoved(textOf(note, source)));
  }
}

function isPermanent(note: Item, source: SourceText): boolean {
  const text = textOf(note, source);
  return note.firstRow < 3 ? PERMANENT_COMMENT.test(text) : /^\s*#\s*(fmt|isort):/.test(text);
}

function textOf({ firstRow, lastRow }: Item, source: SourceText): string {
  return source.slice(source.rows(firstRow, lastRow));
}
