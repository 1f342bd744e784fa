import { createHash } from 'node:crypto';
import type { Bench } from './step.js';
import type { StoredTask } from './stored.js';

/** Ordering by a hash shuffles fairly, and a task keeps its place when others come and go. */
export function draw(tasks: readonly StoredTask[], { seed, samples }: Bench): StoredTask[] {
  const lot = ({ id }: StoredTask): string => createHash('sha256').update(`${seed} ${id}`).digest('hex');
  return tasks.toSorted((a, b) => (lot(a) < lot(b) ? -1 : 1)).slice(0, samples);
}
