import type { Orphans } from '../dataset/curation/decisions.js';
import type { TaskSummary } from '../dataset/read/summary.js';
import type { Fact } from '../dataset/schema/fact.js';
import type { Task } from '../dataset/schema/task.js';
import type { Report, Scores } from '../evaluation/run/report.js';
import type { Result } from '../evaluation/run/result.js';
import type { Difference } from '../evaluation/score/difference.js';
import type { TaskScore } from '../evaluation/score/scores.js';
import type { Spending } from '../evaluation/score/spending.js';

// What the command writes and the page reads. Data and page share one HTML file, so their versions always match.

export const INDEX_ID = 'index';

export function detailId(task: string): string {
  return `detail-${task}`;
}

/** All that the page needs when it opens. */
export interface Index {
  title: string;
  /** Tells this dataset's marks from those of another in the browser's storage. */
  key: string;
  /** When `curation.yaml` last changed, in milliseconds, or 0. Tells which of two reports knows more. */
  curated: number;
  /** Shell text for the start and the end of a `curate` command. */
  command: { start: string; end: string };
  funnel: BarData[];
  refusals: Refusals[];
  repositories: RepositoryRow[];
  /** How many tasks the dataset has, whatever the filter. */
  total: number;
  tasks: Row[];
  /** The tasks that the filter left out. They may have marks from another report. */
  others: Named[];
  orphans: Orphans;
  runs: RunSummary[];
  /** Two places in `runs`, and the second's resolved rate less the first's. */
  pairs: { first: number; second: number; difference: Difference | null }[];
}

export type Named = Pick<Row, 'id' | 'title' | 'decision'>;

export interface BarData {
  label: string;
  count: number;
}

export interface Refusals {
  reason: string;
  count: number;
  /** The largest few. */
  examples: { repository: string; feature: string; detail: string | null }[];
}

export interface RepositoryRow {
  name: string;
  commit: string;
  license: string | null;
  candidates: number;
  tasks: number;
}

export interface Row extends TaskSummary {
  splits: string[];
  /** For each run, null where it did not grade the task. */
  scores: (TaskScore | null)[];
  /** The same in a few words, also for attempts that count in no score. */
  outcomes: (string | null)[];
}

export interface RunSummary {
  name: string;
  report: Scores & Pick<Report, 'statuses' | 'claims' | 'by' | 'settings'>;
  spending: Spending;
  /** The mean. Null in a run from before rewards. */
  reward: number | null;
  /** The tasks that have a suspicious attempt. */
  suspicious: string[];
  /** The tests that were excused as flaky. */
  excused: string[];
  /** How many attempts failed in each way. One may fail in several. */
  kinds: BarData[];
  warnings: string[];
}

export type ConstraintGraph = NonNullable<NonNullable<Task['difficulty']>['graph']>;

/** The rest of a task, which is unpacked only when it is opened. */
export interface Detail
  extends Pick<Task, 'fail_to_pass' | 'hidden_pass_to_pass' | 'excluded' | 'removed' | 'gates' | 'strength'> {
  statement_by: NonNullable<Task['statement_by']>;
  specs: Readonly<Record<string, string>>;
  facts: Pick<Fact, 'kind' | 'level' | 'text'>[];
  goldPatch: string;
  testsPatch: string;
  logs: Record<string, string>;
  graph: ConstraintGraph | null;
  attempts: { run: string; result: Result }[];
}
