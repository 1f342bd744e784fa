import { isSubset, sum } from '../../collections.js';
import { withHolders } from '../graph/graph.js';
import type { Candidate } from './candidate.js';

/** Under a half, because imports and blank lines are shared too, and only definitions are counted here. */
const MAX_SHARE = 0.4;

/** A part that is more than this of a large feature is that feature again. */
const MAX_PART = 0.6;

function isPartOf(part: Candidate, whole: Candidate): boolean {
  return (
    whole.anchor.kind === 'large' &&
    part.anchor.kind !== 'large' &&
    part.lineCount <= MAX_PART * whole.lineCount &&
    isSubset(part.removed, whole.removed)
  );
}

/** Whether one would mostly repeat the other. A large feature does not repeat its parts. */
export function repeats(a: Candidate, b: Candidate): boolean {
  if (isPartOf(a, b) || isPartOf(b, a)) return false;
  const shared = new Set([
    ...a.outermost.filter((node) => b.removed.has(node)),
    ...b.outermost.filter((node) => a.removed.has(node)),
  ]);
  const outermost = [...shared].filter(
    (node) => !withHolders(node.holder).some((holder) => shared.has(holder)),
  );
  return sum(outermost.map(({ lineCount }) => lineCount)) > MAX_SHARE * Math.min(a.lineCount, b.lineCount);
}

/** The best candidates that repeat neither one another nor any that is taken, up to a number. */
export function pickDistinct(
  ranked: readonly Candidate[],
  taken: readonly Candidate[],
  most: number,
): Candidate[] {
  const picked: Candidate[] = [];
  for (const candidate of ranked) {
    const isRepeated = (other: Candidate): boolean => repeats(candidate, other);
    if (picked.length < most && !taken.some(isRepeated) && !picked.some(isRepeated)) picked.push(candidate);
  }
  return picked;
}
