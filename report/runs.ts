import { groupBy, unique } from '../base/collections.js';
import type { GradedRun } from '../evaluation/run/open.js';
import type { Result } from '../evaluation/run/result.js';
import { scoreTasks, type TaskScore } from '../evaluation/score/scores.js';
import type { RunSummary } from './data.js';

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
  if (resolved > 0) return resolved === attempts ? 'resolved' : `${resolved} of ${attempts} resolved`;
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
): RunSummary {
  const { results, warnings, ...scores } = report;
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
    kinds: [...groupBy(kinds, (kind) => kind)]
      .map(([label, { length }]) => ({ label, count: length }))
      .sort((a, b) => b.count - a.count),
    warnings: [
      ...warnings,
      ...(gone.length > 0 ? [`Its scores include tasks that are not in this report: ${gone.length}.`] : []),
      ...(changed.length > 0 ? [`Tasks that have changed since it was graded: ${changed.length}.`] : []),
    ],
  };
}
