import { groupBy, sum, unique } from '../base/collections.js';
import { pair } from '../evaluation/compare.js';
import { otherDatasets } from '../evaluation/run/dataset.js';
import type { GradedRun } from '../evaluation/run/open.js';
import type { Result } from '../evaluation/run/result.js';
import { scoreTasks, type TaskScore } from '../evaluation/score/scores.js';
import { spendingOf } from '../evaluation/score/spending.js';
import type { Index, RunSummary } from './data.js';

export interface IndexedRun extends GradedRun {
  scores: ReadonlyMap<string, TaskScore>;
  byTask: ReadonlyMap<string, readonly Result[]>;
}

/** Folders of one name are told apart by their place in the list. */
export function indexRuns(runs: readonly GradedRun[]): IndexedRun[] {
  return runs.map(({ name, report }, index) => ({
    name: runs.filter((run) => run.name === name).length > 1 ? `${name} (${index + 1})` : name,
    report,
    scores: scoreTasks(report.results),
    byTask: groupBy(report.results, ({ instance_id }) => instance_id),
  }));
}

/** One run's attempts at a task. A share of tests is given only where that is why they failed. */
export function describeOutcome(results: readonly Result[]): string | null {
  const counted = results.filter(({ status }) => status !== 'error');
  const [score] = scoreTasks(counted).values();
  if (!score) return results.length > 0 ? 'error' : null;
  const { attempts, resolved, passRate } = score;
  const doubt = counted.some(isSuspicious) ? ': suspicious' : '';
  if (resolved > 0) return `${resolved === attempts ? '' : `${resolved} of ${attempts} `}resolved${doubt}`;
  const statuses = unique(counted.map(({ status }) => status));
  if (statuses.some((status) => status !== 'unresolved')) return statuses.join(', ');
  const hasBroken = counted.some(({ pass_to_pass }) => pass_to_pass.failed.length > 0);
  if (hasBroken && passRate === 1) return 'unresolved: broke other tests';
  return `unresolved: ${Math.min(99, Math.round(100 * passRate))}% of tests${hasBroken ? ', broke others' : ''}`;
}

/** Takes the digests of the report's tasks, by id. */
export function summariseRun(
  { name, report, byTask }: IndexedRun,
  digests: ReadonlyMap<string, string>,
  dataset: string,
): RunSummary {
  const { results, warnings, dataset: _, ...scores } = report;
  const kinds = results.flatMap(({ diagnosis }) =>
    Object.entries(diagnosis?.kinds ?? {}).flatMap(([kind, tests]) => (tests > 0 ? [kind] : [])),
  );
  const gone = [...byTask.keys()].filter((id) => !digests.has(id));
  const changed = [...digests].filter(([id, digest]) =>
    byTask.get(id)?.some((result) => result.digest !== digest),
  );
  return {
    name,
    report: scores,
    spending: spendingOf(results),
    reward: meanReward(byTask),
    suspicious: unique(results.filter(isSuspicious).map(({ instance_id }) => instance_id)),
    excused: unique(results.flatMap(({ excused }) => excused ?? [])),
    kinds: [...groupBy(kinds, (kind) => kind)]
      .map(([label, { length }]) => ({ label, count: length }))
      .sort((a, b) => b.count - a.count),
    warnings: [
      ...warnings,
      ...(otherDatasets([{ name, report }], dataset).length > 0
        ? ['It was graded on a dataset in another folder.']
        : []),
      ...(gone.length > 0 ? [`Its scores include tasks that are not in this report: ${gone.length}.`] : []),
      ...(changed.length > 0 ? [`Tasks that have changed since it was graded: ${changed.length}.`] : []),
    ],
  };
}

/** Each run against each earlier one. */
export function pairRuns(runs: readonly IndexedRun[]): Index['pairs'] {
  return runs.flatMap((baseline, first) =>
    runs.flatMap((run, second) =>
      second > first ? { first, second, difference: pair(baseline, run).resolved_rate } : [],
    ),
  );
}

function isSuspicious({ suspicious = [] }: Result): boolean {
  return suspicious.length > 0;
}

/** Within each task first, as the scores are. */
function meanReward(byTask: IndexedRun['byTask']): number | null {
  const meanOf = (values: number[]): number[] => (values.length > 0 ? [sum(values) / values.length] : []);
  const ofTasks = [...byTask.values()].flatMap((results) =>
    meanOf(results.flatMap(({ reward }) => reward ?? [])),
  );
  return meanOf(ofTasks)[0] ?? null;
}
