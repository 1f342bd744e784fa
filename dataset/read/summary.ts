import type { Calibration } from '../calibration/measure.js';
import type { Decision } from '../curation/decisions.js';
import type { Task } from '../schema/task.js';

/** A task without its test lists, which are most of its bytes. Enough to list, sort and choose thousands. */
export interface TaskSummary {
  id: string;
  feature_key: string;
  title: string;
  level: Task['level'];
  language: Task['language'];
  repo: Task['repo'];
  size: Task['size'];
  tests: { fail_to_pass: number; pass_to_pass: number };
  /** The share of mutants that the hidden tests killed. */
  strength: number | null;
  stratum: NonNullable<Task['difficulty']>['stratum'] | null;
  parts: string[];
  overlaps: string[];
  flags: string[];
  decision: Decision | null;
  written: NonNullable<Task['written']> | null;
  variant: NonNullable<Task['variant']> | null;
  /** Null until `calibrate` records an attempt at the task as it is now. */
  calibration: Calibration | null;
  /** The task that has taken its place in the splits: its feature at a later commit. */
  superseded_by: string | null;
}

/** What the dataset knows of a task beyond `task.json`. */
export type Standing = Pick<TaskSummary, 'decision' | 'calibration' | 'superseded_by'>;

export function summarise(task: Task, decision: Decision | null): TaskSummary {
  const { id, feature_key, title, level, repo, size, parts, overlaps, flags } = task;
  return {
    ...{ id, feature_key, title, level, repo, size, parts, overlaps, flags },
    ...{ decision, calibration: null, superseded_by: null },
    language: task.language,
    written: task.written ?? null,
    variant: task.variant ?? null,
    tests: { fail_to_pass: task.fail_to_pass.length, pass_to_pass: task.pass_to_pass.length },
    strength: task.strength?.score ?? null,
    stratum: task.difficulty?.stratum ?? null,
  };
}
