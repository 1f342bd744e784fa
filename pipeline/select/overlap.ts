import { addTo, isSubset, lookUp, unique } from '../../base/collections.js';
import { type Node, totalLines, withHolders } from '../graph/graph.js';
import { type Candidate, isLarge } from './candidate.js';

/** Under a half, because imports and blank lines are shared too, and only definitions are counted here. */
const MAX_SHARE = 0.4;

/** A part with more than this share of a large feature's lines counts as a repeat of it. */
const MAX_PART = 0.6;

function isPartOf(part: Candidate, whole: Candidate): boolean {
  return (
    isLarge(whole) &&
    !whole.anchor.topic?.isLoose &&
    part.lineCount <= MAX_PART * whole.lineCount &&
    isSubset(part.removed, whole.removed)
  );
}

/** Whether one would mostly repeat the other. A large feature does not repeat its parts. */
function repeats(a: Candidate, b: Candidate): boolean {
  if (isPartOf(a, b) || isPartOf(b, a)) return false;
  const shared = new Set([
    ...a.outermost.filter((node) => b.removed.has(node)),
    ...b.outermost.filter((node) => a.removed.has(node)),
  ]);
  const outermost = [...shared].filter(
    (node) => !withHolders(node.holder).some((holder) => shared.has(holder)),
  );
  const templates = a.templates?.cut.filter((template) => b.templates?.cut.includes(template)) ?? [];
  return totalLines([...outermost, ...templates]) > MAX_SHARE * Math.min(a.lineCount, b.lineCount);
}

/** Candidates that have been chosen. Only those that share a definition with another can repeat it. */
export class Taken {
  readonly #places = new Map<Candidate, number>();
  readonly #byNode = new Map<Node, Set<Candidate>>();

  constructor(candidates: readonly Candidate[]) {
    for (const candidate of candidates) this.add(candidate);
  }

  add(candidate: Candidate): void {
    this.#places.set(candidate, this.#places.size);
    for (const node of candidate.removed) addTo(this.#byNode, node, [candidate]);
  }

  /** The first that a candidate would repeat. */
  repeatedBy(candidate: Candidate): Candidate | undefined {
    return unique([...candidate.removed].flatMap((node) => [...(this.#byNode.get(node) ?? [])]))
      .sort((a, b) => lookUp(this.#places, a) - lookUp(this.#places, b))
      .find((other) => repeats(candidate, other));
  }
}

/** The best candidates that repeat neither one another nor any that is taken, up to a number. */
export function pickDistinct(
  ranked: readonly Candidate[],
  earlier: readonly Candidate[],
  most: number,
): Candidate[] {
  const taken = new Taken(earlier);
  const picked: Candidate[] = [];
  for (const candidate of ranked) {
    if (picked.length >= most || taken.repeatedBy(candidate)) continue;
    picked.push(candidate);
    taken.add(candidate);
  }
  return picked;
}
