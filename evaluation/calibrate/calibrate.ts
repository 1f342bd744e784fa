import { groupBy } from '../../base/collections.js';
import type { Calibration } from '../../dataset/calibration/measure.js';
import { isSameAttempt, type RecordedAttempt, readAttempts } from '../../dataset/calibration/record.js';
import { openDataset } from '../../dataset/read/dataset.js';
import { GUESSABLE } from '../../dataset/schema/flags.js';
import type { Task } from '../../dataset/schema/task.js';
import { readSplitSettings, refreshSplits, type SplitsResult } from '../../dataset/splits/splits.js';
import { saveAttempts } from '../../dataset/write/calibration.js';
import { changeDataset } from '../../dataset/write/writer.js';
import { changedSinceRun } from '../plan/plan.js';
import { openRun, runFolder } from '../run/open.js';
import {
  attemptOf,
  checkStated,
  isControl,
  isInferred,
  type LocatedRun,
  type StatedSetup,
  withStated,
} from './attempts.js';

export interface CalibrateOptions {
  dataset: string;
  /** Folders that `eval` wrote. */
  runs: readonly string[];
  stated: StatedSetup;
  signal?: AbortSignal;
}

/** A run's results: those that were added, those that were recorded before, and those that do not count. */
interface RunCounts {
  name: string;
  added: number;
  known: number;
  ignored: number;
}

export interface CalibrateResult extends SplitsResult {
  runs: RunCounts[];
  /** Every task that has attempts, from these runs or earlier ones. */
  tasks: { id: string; calibration: Calibration }[];
  guessable: string[];
  /** The tasks that nobody has resolved, and that no curator has rejected. */
  unresolved: { id: string; attempts: number; always_failed: string[] }[];
  warnings: string[];
}

type KnownTasks = ReadonlyMap<string, Pick<Task, 'feature_key' | 'digest'>>;

/** Records graded runs on their tasks, and updates the splits. If one run cannot be used, nothing is recorded. */
export async function calibrate(options: CalibrateOptions): Promise<CalibrateResult> {
  const dataset = await openDataset(options.dataset);
  const stated = Object.fromEntries(
    Object.entries(options.stated).filter(([, value]) => value !== undefined),
  );
  const runs: LocatedRun[] = [];
  for (const path of options.runs) runs.push({ ...(await openRun(path)), dir: runFolder(path) });
  for (const run of runs) checkStated(run, stated);

  return changeDataset(dataset.dir, options.signal, async (stored) => {
    await readSplitSettings(dataset.dir);
    const tasks = new Map<string, Pick<Task, 'feature_key' | 'digest'>>();
    for await (const { id, feature_key, digest } of dataset.eachTask())
      tasks.set(id, { feature_key, digest });

    const byFeature = new Map<string, RecordedAttempt[]>();
    const warnings: string[] = [];
    const counts: RunCounts[] = [];
    for (const run of runs) {
      const count = { name: run.name, added: 0, known: 0, ignored: run.report.results.length };
      let isAssumed = false;
      for (const { feature, attempt } of countable(run, tasks, warnings)) {
        const held = byFeature.get(feature) ?? (await readAttempts(dataset.dir, feature));
        const own = held.find(({ folder_key }) => folder_key === attempt.folder_key);
        const recorded = withStated(attempt, stated, own);
        byFeature.set(feature, [...held.filter((other) => other !== own), recorded]);
        count[own || held.some((other) => isSameAttempt(recorded, other)) ? 'known' : 'added']++;
        count.ignored--;
        isAssumed ||= recorded.setup.spec === 'full' && !recorded.stated.spec;
      }
      if (isAssumed && !isInferred(run.report.settings))
        warnings.push(`${run.name} is taken to have had the full statement. If it had another, give --spec.`);
      counts.push(count);
    }
    await saveAttempts(stored, byFeature);

    const splits = await refreshSplits(dataset.dir);
    const measured = (await dataset.summaries()).flatMap(({ calibration, ...task }) =>
      calibration ? [{ ...task, calibration }] : [],
    );
    return {
      runs: counts,
      tasks: measured.map(({ id, calibration }) => ({ id, calibration })),
      guessable: measured.filter(({ flags }) => flags.includes(GUESSABLE)).map(({ id }) => id),
      unresolved: measured
        .filter(({ calibration, decision }) => calibration.resolved === 0 && decision?.decision !== 'reject')
        .map(({ id, calibration: { attempts, always_failed } }) => ({ id, attempts, always_failed })),
      warnings,
      ...splits,
    };
  });
}

/** The results that say something about a task as it is now. Adds a warning for each kind of the others. */
function countable(
  run: LocatedRun,
  tasks: KnownTasks,
  warnings: string[],
): { feature: string; attempt: RecordedAttempt }[] {
  const { settings, results } = run.report;
  if (isControl(settings)) {
    warnings.push(`${run.name} is ignored: "eval -p ${settings.agent}" is nobody's attempt.`);
    return [];
  }
  // An error is the machine's fault, and a missing prediction was never tried.
  const made = results.filter(({ status }) => status !== 'error' && status !== 'missing');
  return [...groupBy(made, ({ instance_id }) => instance_id)].flatMap(([id, own]) => {
    const task = tasks.get(id);
    const isSame = own.every(({ digest }) => digest === task?.digest);
    if (task && isSame && !run.report.warnings.includes(changedSinceRun(id)))
      return own.map((result) => ({ feature: task.feature_key, attempt: attemptOf(run, result) }));
    const why = task ? 'it has changed since, and its digest differs' : 'it is not in the dataset';
    warnings.push(`${run.name} is ignored for ${id}: ${why}.`);
    return [];
  });
}
