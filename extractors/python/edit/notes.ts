import type { SourceText } from '../syntax/source-text.js';
import type { Area, Page, Span } from './lines.js';

const FILE_HEADER =
  /^#!|coding[:=]|copyright|licen[cs]e|spdx|^\s*#\s*(ruff|flake8|pylint|mypy|pyright|type):/im;
const SWITCH = /^\s*#\s*(fmt|isort|yapf):/m;

/** Adds the comments between spans: to the span that they sit on, or as notes of their own. */
export function withNotes(page: Page, spans: readonly Span[], area: Area): Span[] {
  const { source } = page;
  const all: Span[] = [];
  let row = area.firstRow;
  for (const [index, span] of spans.entries()) {
    const notes = notesBetween(source, row, span.firstRow);
    const top = notes.at(-1);
    const isAttached =
      top?.lastRow === span.firstRow - 1 &&
      !isPermanent(top, source) &&
      (!headsSurvivors(spans, index) || page.mentionsRemoved(textOf(top, source)));
    if (isAttached) all.push(...notes.slice(0, -1), { ...span, firstRow: top.firstRow });
    else all.push(...notes, { ...span });
    row = span.lastRow + 1;
  }
  if (area.isFile) all.push(...notesBetween(source, row, source.rowCount));
  markOrphans(page, all, area);
  return all;
}

function notesBetween(source: SourceText, from: number, to: number): Span[] {
  const notes: Span[] = [];
  for (let row = from; row < to; row++) {
    if (source.isBlank(row)) continue;
    const open = notes.at(-1);
    if (open?.lastRow === row - 1) open.lastRow = row;
    else notes.push({ firstRow: row, lastRow: row, kind: 'note', removed: false });
  }
  return notes;
}

/** A comment above several lines that follow one another is about all of them. */
function headsSurvivors(spans: readonly Span[], index: number): boolean {
  const [first, second] = [spans[index], spans[index + 1]];
  if (!first?.removed || second?.firstRow !== first.lastRow + 1) return false;
  return !second.removed || headsSurvivors(spans, index + 1);
}

/** A note goes when all that it heads is gone, or when it is about a removed neighbour. */
function markOrphans({ source, mentionsRemoved }: Page, spans: readonly Span[], area: Area): void {
  for (const [index, note] of [...spans.entries()].reverse()) {
    if (note.kind !== 'note' || isPermanent(note, source) || (area.isFile && index === 0)) continue;
    const section = sectionUnder(spans.slice(index + 1));
    const isBeside = spans[index - 1]?.removed === true || spans[index + 1]?.removed === true;
    note.removed =
      (section.length > 0 && section.every(({ removed }) => removed)) ||
      (isBeside && mentionsRemoved(textOf(note, source)));
  }
}

/** Up to the next note. A note on top of another shares its fate. */
function sectionUnder(following: readonly Span[]): readonly Span[] {
  const next = following.findIndex(({ kind }) => kind === 'note');
  return next < 0 ? following : following.slice(0, Math.max(next, 1));
}

function isPermanent(note: Span, source: SourceText): boolean {
  const text = textOf(note, source);
  return SWITCH.test(text) || (note.firstRow < 3 && FILE_HEADER.test(text));
}

function textOf({ firstRow, lastRow }: Span, source: SourceText): string {
  return source.slice(source.rows(firstRow, lastRow));
}
