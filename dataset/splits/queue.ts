import { addTo } from '../../base/collections.js';
import type { TaskSummary } from '../read/summary.js';
import { compareKeys, rank } from './rank.js';

export interface SplitTask
  extends Pick<
      TaskSummary,
      'id' | 'feature_key' | 'level' | 'stratum' | 'overlaps' | 'parts' | 'flags' | 'decision'
    >,
    Partial<Pick<TaskSummary, 'variant' | 'calibration' | 'superseded_by'>> {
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
 * Orders one repository's tasks as the splits take them. Levels alternate, strata alternate within a level,
 * and tasks that overlap an earlier one come last. No other repository affects it.
 */
export function queueUp(tasks: readonly SplitTask[], seed: number, length: number): QueuedTask[] {
  const waiting = new Map(tasks.map((task) => [task, [slowness(task), rank(seed, task.feature_key)]]));
  const overlapping = findOverlaps(tasks);
  const repeated = new Set<string>();
  const taken = new Map<string, number>();
  const queue: QueuedTask[] = [];

  while (queue.length < length) {
    let best: { task: SplitTask; key: number[] } | undefined;
    for (const [task, tieBreak] of waiting) {
      const crowding = groupsOf(task).map((group) => taken.get(group) ?? 0);
      const key = [Number(repeated.has(task.id)), ...crowding, ...tieBreak];
      if (!best || compareKeys(key, best.key) < 0) best = { task, key };
    }
    if (!best) break;
    const { task } = best;
    waiting.delete(task);
    queue.push({ task, repeats: repeated.has(task.id) });
    for (const group of groupsOf(task)) taken.set(group, (taken.get(group) ?? 0) + 1);
    for (const id of overlapping.get(task.id) ?? []) repeated.add(id);
  }
  return queue;
}

function groupsOf({ level, stratum }: SplitTask): string[] {
  return [`${level}`, `${level} ${stratum}`, `${stratum}`];
}

/** Which tasks share removed lines, whichever of the two says so. One feature at two commits does too. */
function findOverlaps(tasks: readonly SplitTask[]): Map<string, Set<string>> {
  const versions = new Map<string, Set<string>>();
  for (const { id, feature_key } of tasks) addTo(versions, feature_key, [id]);
  const overlapping = new Map<string, Set<string>>();
  for (const { id, feature_key, overlaps, parts } of tasks) {
    const others = [...overlaps, ...parts, ...(versions.get(feature_key) ?? [])];
    addTo(overlapping, id, others);
    for (const other of others) addTo(overlapping, other, [id]);
  }
  return overlapping;
}
