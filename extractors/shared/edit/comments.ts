import type { EditedFile, LineSpan, SpanParent } from './lines.js';
import type { SourceText } from './source-text.js';

const FILLER = /^(the|and|for|with|def|clas|async|function|const|export|self|test|helper)$/;

/** Adds the comments between spans: to the span right below them, or as spans of their own. */
export function withComments(file: EditedFile, spans: readonly LineSpan[], parent: SpanParent): LineSpan[] {
  const { source } = file;
  const all: LineSpan[] = [];
  let row = parent.firstRow;
  for (const [index, span] of spans.entries()) {
    const comments = commentsBetween(source, row, span.firstRow);
    const top = comments.at(-1);
    const isAttached =
      top?.lastRow === span.firstRow - 1 &&
      !file.isPermanent(textOf(top, source), top.firstRow) &&
      (!headsSurvivors(spans, index) || file.mentionsRemoved(textOf(top, source)));
    if (isAttached) all.push(...comments.slice(0, -1), { ...span, firstRow: top.firstRow });
    else all.push(...comments, { ...span });
    row = span.lastRow + 1;
  }
  if (parent.isFile) all.push(...commentsBetween(source, row, source.rowCount));
  markOrphans(file, all, parent);
  markClosingSwitches(file, all);
  return all;
}

/** Whether a comment has one of these names. */
export function mentioning(names: Iterable<string>): (comment: string) => boolean {
  const known = new Set(names);
  return (comment) => comment.split(/[^\p{L}\d_]+/u).some((word) => known.has(word));
}

function commentsBetween(source: SourceText, from: number, to: number): LineSpan[] {
  const comments: LineSpan[] = [];
  for (let row = from; row < to; row++) {
    if (source.isBlank(row)) continue;
    const open = comments.at(-1);
    if (open?.lastRow === row - 1) open.lastRow = row;
    else comments.push({ firstRow: row, lastRow: row, kind: 'comment', removed: false });
  }
  return comments;
}

/** A comment above several lines that follow one another is about all of them. */
function headsSurvivors(spans: readonly LineSpan[], index: number): boolean {
  const [first, second] = [spans[index], spans[index + 1]];
  if (!first?.removed || second?.firstRow !== first.lastRow + 1) return false;
  return !second.removed || headsSurvivors(spans, index + 1);
}

/** A comment goes when all the code under it is gone, or when it is about a removed neighbour. */
function markOrphans(
  { source, mentionsRemoved, isPermanent }: EditedFile,
  spans: readonly LineSpan[],
  parent: SpanParent,
): void {
  for (const [index, comment] of [...spans.entries()].reverse()) {
    if (comment.kind !== 'comment' || (parent.isFile && index === 0)) continue;
    const text = textOf(comment, source);
    if (isPermanent(text, comment.firstRow)) continue;
    const section = sectionUnder(spans.slice(index + 1));
    const isBeside = spans[index - 1]?.removed === true || spans[index + 1]?.removed === true;
    comment.removed =
      (section.length > 0 && section.every(({ removed }) => removed)) ||
      (isBeside && mentionsRemoved(text)) ||
      headsOnlyRemoved(text, section, source);
  }
}

/** A section may run on into unrelated code. Its heading then shares words only with the names that are gone. */
function headsOnlyRemoved(heading: string, section: readonly LineSpan[], source: SourceText): boolean {
  const words = wordsOf(heading);
  const related = section.filter((span) => {
    const lines = textOf(span, source).split('\n');
    const declaration = lines.find((line) => !/^\s*(#|@|\/[/*]|\*)/.test(line)) ?? '';
    return [...wordsOf(declaration)].some((word) => words.has(word));
  });
  return section[0]?.removed === true && related.length > 0 && related.every(({ removed }) => removed);
}

function wordsOf(text: string): Set<string> {
  const words = text.match(/\p{Lu}{3,}(?!\p{Ll})|\p{Lu}?\p{Ll}{3,}/gu) ?? [];
  return new Set(
    words.map((word) => word.toLowerCase().replace(/s$/, '')).filter((word) => !FILLER.test(word)),
  );
}

/** A comment that switches a linter's rule back on goes with the one that switched it off. */
function markClosingSwitches({ source }: EditedFile, spans: readonly LineSpan[]): void {
  const gone = spans.flatMap((span) => (span.removed ? textOf(span, source).split('\n') : []));
  for (const comment of spans.filter(({ kind }) => kind === 'comment')) {
    const text = textOf(comment, source).trimEnd();
    const opening = text.replace(/(?<=lint[:-] ?)enable\b/, 'disable');
    if (opening !== text && gone.some((line) => line.trimEnd() === opening)) comment.removed = true;
  }
}

/** Up to the next comment. One that is right above another goes only if that one does. */
function sectionUnder(following: readonly LineSpan[]): readonly LineSpan[] {
  const next = following.findIndex(({ kind }) => kind === 'comment');
  return next < 0 ? following : following.slice(0, Math.max(next, 1));
}

function textOf({ firstRow, lastRow }: LineSpan, source: SourceText): string {
  return source.slice(source.rows(firstRow, lastRow));
}
