import { withComments } from './comments.js';
import { renumberHeadings } from './numbered-headings.js';
import type { SourceText, Splice } from './source-text.js';

/** A file that is being cut. */
export interface EditedFile {
  source: SourceText;
  /** What starts a comment that runs to the end of its line. */
  lineComment: string;
  /** Whether a comment must stay whatever goes around it, as a licence or a formatter's switch must. */
  isPermanent(text: string, row: number): boolean;
  /** Whether a comment speaks of something removed. */
  mentionsRemoved(text: string): boolean;
}

/** Whole lines: a function or class, any other statement or row of a list, or a comment that stands alone. */
export interface LineSpan {
  firstRow: number;
  lastRow: number;
  kind: 'definition' | 'entry' | 'comment';
  removed: boolean;
}

/** What holds the spans. */
export interface SpanParent {
  firstRow: number;
  isFile?: boolean;
  /** A branch of an `if` or `try`. */
  isBranch?: boolean;
}

/** Removed spans that follow one another, and their neighbours. */
interface Run {
  before: LineSpan | undefined;
  removed: LineSpan[];
  after: LineSpan | undefined;
}

interface Gap {
  firstRow: number;
  height: number;
}

/** Deletes the removed spans with their comments, and leaves the blank lines that their neighbours need. */
export function cutLines(file: EditedFile, spans: readonly LineSpan[], parent: SpanParent): Splice[] {
  if (!spans.some(({ removed }) => removed)) return [];
  const all = withComments(file, spans, parent);
  const deletions = runsOf(all).flatMap((run) => {
    const from = run.before ? run.before.lastRow + 1 : parent.firstRow;
    const to = run.after ? run.after.firstRow - 1 : (run.removed.at(-1)?.lastRow ?? from);
    const gap = gapToKeep(run, parent) ?? { firstRow: from, height: 0 };
    return [file.source.rows(from, gap.firstRow - 1), file.source.rows(gap.firstRow + gap.height, to)];
  });
  return [...deletions, ...renumberHeadings(file.source, all)];
}

function runsOf(spans: readonly LineSpan[]): Run[] {
  const runs: Run[] = [];
  for (const [index, span] of spans.entries()) {
    if (!span.removed) continue;
    const before = spans[index - 1];
    if (!before?.removed) runs.push({ before, removed: [], after: undefined });
    const run = runs.at(-1) as Run;
    run.removed.push(span);
    run.after = spans[index + 1];
  }
  return runs;
}

/** The widest gap in or around a run stays, since it separated groups that are now neighbours. */
function gapToKeep({ before, removed, after }: Run, parent: SpanParent): Gap | undefined {
  const [first] = removed;
  if (!after || !first) return undefined;
  // Formatters want a blank line between an `if` and a definition that opens it.
  const opensBranch = parent.isBranch && after.kind === 'definition' && first.kind !== 'definition';
  if (!before && !opensBranch) return { firstRow: parent.firstRow, height: first.firstRow - parent.firstRow };

  const needsRoom = before?.kind === 'definition' || after.kind !== 'entry';
  const spans = [...(before ? [before] : []), ...removed, after];
  const gaps = spans.slice(0, -1).map((upper, index): Gap => {
    const lower = spans[index + 1] ?? after;
    const height = lower.firstRow - upper.lastRow - 1;
    // Two blank lines between plain statements would show where a definition was.
    const isSpare = !before || (!needsRoom && (upper.kind === 'definition' || lower.kind === 'definition'));
    return { firstRow: upper.lastRow + 1, height: isSpare ? Math.min(height, 1) : height };
  });
  return gaps.reduce((widest, gap) => (gap.height > widest.height ? gap : widest));
}
