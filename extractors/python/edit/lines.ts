import type { SourceText, Splice } from '../syntax/source-text.js';
import { withNotes } from './notes.js';

/** A file that is being cut. */
export interface Page {
  source: SourceText;
  /** Whether a comment speaks of something removed. */
  mentionsRemoved(text: string): boolean;
}

/** Whole lines: a function or class, any other statement or row of a list, or a comment that stands alone. */
export interface Span {
  firstRow: number;
  lastRow: number;
  kind: 'definition' | 'entry' | 'note';
  removed: boolean;
}

/** What holds the spans. */
export interface Area {
  firstRow: number;
  isFile?: boolean;
  /** Of an `if` or `try`. */
  isBranch?: boolean;
}

/** Removed spans that follow one another, and their neighbours. */
interface Run {
  before: Span | undefined;
  removed: Span[];
  after: Span | undefined;
}

interface Gap {
  firstRow: number;
  height: number;
}

/** Deletes the removed spans with their comments, and leaves the blank lines that their neighbours need. */
export function cutLines(page: Page, spans: readonly Span[], area: Area): Splice[] {
  if (!spans.some(({ removed }) => removed)) return [];
  return runsOf(withNotes(page, spans, area)).flatMap((run) => {
    const from = run.before ? run.before.lastRow + 1 : area.firstRow;
    const to = run.after ? run.after.firstRow - 1 : (run.removed.at(-1)?.lastRow ?? from);
    const gap = gapToKeep(run, area) ?? { firstRow: from, height: 0 };
    return [page.source.rows(from, gap.firstRow - 1), page.source.rows(gap.firstRow + gap.height, to)];
  });
}

function runsOf(spans: readonly Span[]): Run[] {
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

/** The widest gap in or around a run stays, since it parted groups that are now neighbours. */
function gapToKeep({ before, removed, after }: Run, area: Area): Gap | undefined {
  const [first] = removed;
  if (!after || !first) return undefined;
  // Formatters want a blank line between an `if` and a definition that opens it.
  const opensBranch = area.isBranch && after.kind === 'definition' && first.kind !== 'definition';
  if (!before && !opensBranch) return { firstRow: area.firstRow, height: first.firstRow - area.firstRow };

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
