import { isDeepStrictEqual } from 'node:util';
import { unique } from '../base/collections.js';
import { UsageError } from '../base/errors.js';
import { otherDatasets } from './run/dataset.js';
import { type GradedRun, openRun } from './run/open.js';
import type { NamedRates, Report } from './run/report.js';
import { type Difference, differenceOf } from './score/difference.js';
import { scoreTasks, type TaskScore } from './score/scores.js';
import { type Spending, spendingOf } from './score/spending.js';

export interface Pairing {
  baseline: string;
  run: string;
  shared_tasks: number;
  /** Null where no task is shared. */
  resolved_rate: Difference | null;
  pass_rate: Difference | null;
  /** The shared tasks whose share of resolved attempts differs. */
  flipped: { instance_id: string; baseline: number; run: number }[];
}

export interface Comparison {
  /** `dataset` is the folder that it was graded on, and null in an older run. */
  runs: (NamedRates & { spending: Spending; dataset: string | null })[];
  /** The settings that differ, each with its value in every run. */
  settings: Record<string, unknown[]>;
  /** Each later run against the first. */
  pairs: Pairing[];
  warnings: string[];
}

/** Sets graded runs side by side. The first is the baseline. */
export async function compare(paths: readonly string[]): Promise<Comparison> {
  const runs: GradedRun[] = [];
  // Named as they were given, since the last parts of two paths may be alike.
  for (const path of paths) runs.push({ ...(await openRun(path)), name: path });
  const [baseline, ...others] = runs;
  if (!baseline || others.length === 0) throw new UsageError('Name at least two graded runs to compare.');
  const { dataset } = baseline.report;
  return {
    runs: runs.map(({ name, report }) => {
      const { tasks, resolved_rate, resolved_interval, pass_rate, pass_interval } = report;
      return {
        name,
        tasks,
        resolved_rate,
        resolved_interval,
        pass_rate,
        pass_interval,
        spending: spendingOf(report.results),
        dataset: report.dataset ?? null,
      };
    }),
    settings: differingSettings(runs.map(({ report }) => report)),
    pairs: others.map((run) => pair(baseline, run)),
    warnings: [
      ...(dataset ? otherDatasets(others, dataset) : []),
      ...others.flatMap((run) => changedTasks(baseline, run)),
    ],
  };
}

function differingSettings(reports: readonly Report[]): Comparison['settings'] {
  const all = reports.map(
    ({ settings, grading: { runtime, isolated, timeout } }): Record<string, unknown> => ({
      ...settings,
      'grading.runtime': runtime,
      'grading.isolated': isolated,
      'grading.timeout': timeout,
    }),
  );
  return Object.fromEntries(
    unique(all.flatMap(Object.keys))
      .map((key) => [key, all.map((settings) => settings[key] ?? null)] as const)
      .filter(([, values]) => values.some((value) => !isDeepStrictEqual(value, values[0]))),
  );
}

export function pair(baseline: GradedRun, run: GradedRun): Pairing {
  const theirs = scoreTasks(run.report.results);
  const shared = [...scoreTasks(baseline.report.results)].flatMap(([id, before]) => {
    const after = theirs.get(id);
    return after ? [{ id, before, after }] : [];
  });
  const differenceIn = (rate: keyof TaskScore): Difference | null =>
    differenceOf(shared.map(({ before, after }) => after[rate] - before[rate]));
  return {
    baseline: baseline.name,
    run: run.name,
    shared_tasks: shared.length,
    resolved_rate: differenceIn('resolvedRate'),
    pass_rate: differenceIn('passRate'),
    flipped: shared
      .filter(({ before, after }) => before.resolvedRate !== after.resolvedRate)
      .map(({ id, before, after }) => ({
        instance_id: id,
        baseline: before.resolvedRate,
        run: after.resolvedRate,
      })),
  };
}

function changedTasks(baseline: GradedRun, run: GradedRun): string[] {
  const digests = new Map(baseline.report.results.map(({ instance_id, digest }) => [instance_id, digest]));
  const changed = run.report.results.filter(
    ({ instance_id, digest }) => (digests.get(instance_id) ?? digest) !== digest,
  );
  return unique(changed.map(({ instance_id }) => instance_id)).map(
    (id) => `${id} is not the same task in ${baseline.name} and ${run.name}: its digest differs.`,
  );
}
