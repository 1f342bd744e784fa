import { groupBy, sum } from '../base/collections.js';
import type { GradedRun } from '../evaluation/run/open.js';
import type { Result } from '../evaluation/run/result.js';
import type { RunSummary, Score } from './data.js';

export interface IndexedRun extends Pick<GradedRun, 'name' | 'report'> {
  byTask: ReadonlyMap<string, readonly Result[]>;
}

/** Folders of one name are told apart by their place in the list. */
export function indexRuns(runs: readonly GradedRun[]): IndexedRun[] {
  return runs.map(({ name, report }, index) => ({
    name: runs.filter((run) => run.name === name).length > 1 ? `${name} (${index + 1})` : name,
    report,
    byTask: groupBy(report.results, ({ instance_id }) => instance_id),
  }));
}

export function scoreOn(task: string, { byTask }: IndexedRun): Score | null {
  const attempts = (byTask.get(task) ?? []).filter(({ status }) => status !== 'error');
  if (attempts.length === 0) return null;
  const shares = attempts.map(({ fail_to_pass: { passed, failed } }) =>
    passed.length === 0 ? 0 : passed.length / (passed.length + failed.length),
  );
  return {
    attempts: attempts.length,
    resolved: attempts.filter(({ status }) => status === 'resolved').length,
    pass_rate: sum(shares) / attempts.length,
  };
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
