import { addTo } from '../../base/collections.js';
import type { TaskSummary } from '../read/summary.js';
import { compareKeys, rank } from './rank.js';

export interface SplitTask
  extends Pick<
    TaskSummary,
    'id' | 'feature_key' | 'level' | 'stratum' | 'overlaps' | 'parts' | 'flags' | 'decision'
  > {
  repository: string;
  /** About how long grading takes. */
  seconds: number;
}

export interface QueuedTask {
  task: SplitTask;
  /** It shares removed lines with a task that is ahead of it. */
  repeats: boolean;
}

const QUICK_SECONDS = 15;

/** 1 for a quick task, doubling as it gets four times slower. Coarse, so that noise in a timing seldom counts. */
export function slowness({ seconds }: SplitTask): number {
  return 2 ** Math.ceil(Math.log2(Math.max(1, seconds / QUICK_SECONDS)) / 2);
}

/**
 * The first tasks of one repository, in the order in which splits take them: levels in turn, within a level
 * strata in turn, and last those that overlap an earlier one. No other repository bears on it.
 */
export function queueUp(tasks: readonly SplitTask[], seed: number, length: number): QueuedTask[] {
  const waiting = new Map(tasks.map((task) => [task, [slowness(task), rank(seed, task.feature_key)]]));
  const rivals = findRivals(tasks);
  const shadowed = new Set<string>();
  const taken = new Map<string, number>();
  const queue: QueuedTask[] = [];

  while (queue.length < length) {
    let best: { task: SplitTask; key: number[] } | undefined;
    for (const [task, merit] of waiting) {
      const crowding = groupsOf(task).map((group) => taken.get(group) ?? 0);
      const key = [Number(shadowed.has(task.id)), ...crowding, ...merit];
      if (!best || compareKeys(key, best.key) < 0) best = { task, key };
    }
    if (!best) break;
    const { task } = best;
    waiting.delete(task);
    queue.push({ task, repeats: shadowed.has(task.id) });
    for (const group of groupsOf(task)) taken.set(group, (taken.get(group) ?? 0) + 1);
    for (const id of rivals.get(task.id) ?? []) shadowed.add(id);
  }
  return queue;
}

function groupsOf({ level, stratum }: SplitTask): string[] {
  return [`${level}`, `${level} ${stratum}`, `${stratum}`];
}

/** Which tasks share removed lines, whichever of the two says so. One feature at two commits does too. */
function findRivals(tasks: readonly SplitTask[]): Map<string, Set<string>> {
  const versions = new Map<string, Set<string>>();
  for (const { id, feature_key } of tasks) addTo(versions, feature_key, [id]);
  const rivals = new Map<string, Set<string>>();
  for (const { id, feature_key, overlaps, parts } of tasks) {
    const others = [...overlaps, ...parts, ...(versions.get(feature_key) ?? [])];
    addTo(rivals, id, others);
    for (const other of others) addTo(rivals, other, [id]);
  }
  return rivals;
}
