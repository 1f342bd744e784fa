import { groupBy } from '../../../base/collections.js';
import type { Observation } from '../../seam/observation.js';

/** Stands for a part of a text that differs from run to run. */
const GAP = '…';
/** A random token may start or end in a dash or an underscore, and must still be one piece. */
const PIECES = /[\p{L}\d_-]+(?:[:.][\p{L}\d_-]+)*|./gsu;
/** Addresses and temporary paths. Two runs may agree on them by chance. */
const LOCAL = /\b0x[0-9a-f]{6,}\b|(<(workspace|sandbox|env)>|\/tmp\b)[^\s"'`\\]*/g;
/** As `sys.version` has it. */
const BUILD = /\b3\.\d+\.\d\S* \(\w+, \w{3} +\d+ \d{4}, [\d:]+\) \[[^\]]*\]/g;
const DATE = /\b(\d{4}-\d\d-\d\d)([T ]\d\d:[\d:.+]+Z?)?/g;
const HTTP_DATE = /\b\w{3}, (\d\d \w{3} \d{4}) \S+ GMT/g;
/** As in `date(2024, 2, 29)`, with any time of day. */
const DATE_ARGUMENTS = /(?<=\()(\d{4}, \d\d?, \d\d?)(, (\d+|…))*(?=[,)])/g;
/** A date this close to today was most likely worked out from it. */
const NEAR_MS = 62 * 24 * 3600 * 1000;

/** Blanks what a run on another day or machine would give differently. */
export function withoutLocal(text: string): string {
  const isNear = (day: string): boolean => Math.abs(Date.parse(day) - Date.now()) < NEAR_MS;
  return text
    .replace(LOCAL, GAP)
    .replace(BUILD, GAP)
    .replace(DATE, (whole, day: string) => (isNear(day) ? GAP : whole))
    .replace(HTTP_DATE, (whole, day: string) => (isNear(day) ? GAP : whole))
    .replace(DATE_ARGUMENTS, (whole, day: string) => (isNear(day.replaceAll(', ', '/')) ? GAP : whole));
}

/** The observations that both runs made, with a gap wherever their texts differ. */
export function agreedObservations(
  first: readonly Observation[],
  second: readonly Observation[],
): Observation[] {
  const keyOf = ({ test, event, lines }: Observation): string => `${test} ${event} ${lines}`;
  const others = groupBy(second, keyOf);
  return first.flatMap((observation) => {
    const other = others.get(keyOf(observation))?.shift();
    return other ? { ...agreed(observation, other), test: observation.test } : [];
  });
}

/** The first of two values of one shape, with a gap wherever their texts differ. */
export function agreed<T>(first: T, second: T): T {
  return withGaps(first, second) as T;
}

function withGaps(a: unknown, b: unknown): unknown {
  if (typeof a === 'string') return agreedText(withoutLocal(a), withoutLocal(String(b)));
  if (typeof a !== 'object' || a === null) return a;
  const entries = Object.entries(a).map(([key, value]) => [
    key,
    withGaps(value, Reflect.get(Object(b), key)),
  ]);
  return Array.isArray(a) ? entries.map(([, value]) => value) : Object.fromEntries(entries);
}

export function agreedText(a: string, b: string): string {
  if (a === b) return a;
  // Quoted parts first, so that one token in a JSON text costs no more than itself.
  const [partsOfA, partsOfB] = [a.split('"'), b.split('"')];
  if (partsOfA.length > 1 && partsOfA.length === partsOfB.length)
    return partsOfA.map((part, index) => agreedText(part, partsOfB[index] ?? '')).join('"');
  const [ofA, ofB] = [a.match(PIECES) ?? [], b.match(PIECES) ?? []];
  if (ofA.length === ofB.length)
    return ofA.map((piece, index) => (piece === ofB[index] ? piece : GAP)).join('');
  const same = ofA.findIndex((piece, index) => piece !== ofB[index]);
  return ofA.slice(0, same < 0 ? undefined : same).join('') + GAP;
}
