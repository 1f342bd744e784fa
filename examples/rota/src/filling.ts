import type { Rota, Shift } from './rota.js';
import { HOUR } from './time.js';

export interface FillOptions {
  /** The least time off between two shifts of one worker. */
  restHours?: number;
  /** The most that anyone works in the whole rota. */
  maxHours?: number;
}

const REST_HOURS = 11;

/**
 * Gives each open shift, the earliest first, to the worker with the fewest hours who may take it. Of two with
 * the same hours, the one who is listed first gets it.
 *
 * @param options - Unless they say otherwise, workers rest for 11 hours and have no most hours.
 * @returns The shifts that nobody could take.
 */
export function fill(rota: Rota, options: FillOptions = {}): Shift[] {
  const unfilled: Shift[] = [];
  for (const shift of rota.shifts) {
    if (shift.worker !== undefined) continue;
    const [chosen] = rota.workers
      .map((worker) => ({ worker, taken: rota.shiftsOf(worker) }))
      .filter(({ taken }) => mayTake(taken, shift, options))
      .sort((a, b) => minutesIn(a.taken) - minutesIn(b.taken));
    if (chosen) rota.assign(shift, chosen.worker);
    else unfilled.push(shift);
  }
  return unfilled;
}

function mayTake(taken: readonly Shift[], shift: Shift, options: FillOptions): boolean {
  const { restHours = REST_HOURS, maxHours = Number.POSITIVE_INFINITY } = options;
  if (minutesIn([...taken, shift]) > maxHours * HOUR) return false;
  return taken.every((other) => gapBetween(other, shift) >= restHours * HOUR);
}

// Negative for shifts that overlap.
const gapBetween = (a: Shift, b: Shift): number => Math.max(a.start - b.end, b.start - a.end);

function minutesIn(shifts: readonly Shift[]): number {
  return shifts.reduce((total, { start, end }) => total + end - start, 0);
}
