import { existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { UsageError } from '../../base/errors.js';
import { excess } from '../../base/size-limits.js';
import { RUN_FILES } from '../run/layout.js';
import { describeIssue, readIfThere, readRunFile } from '../run/run-file.js';
import { type Prediction, predictionSchema, type RunRecord, runRecordSchema } from '../run/settings.js';
import { type RawPrediction, splitEntries } from './entries.js';

const SHOWN_PROBLEMS = 10;

interface PredictionsFile {
  path: string;
  /** True for a file that is named as `infer` names it, whose folder is then the run's own. */
  isRun: boolean;
}

/** Takes a file, or a run's folder. */
export async function locatePredictions(given: string): Promise<PredictionsFile> {
  const isFolder = (await stat(given).catch(() => undefined))?.isDirectory();
  const path = resolve(isFolder ? join(given, RUN_FILES.predictions) : given);
  return { path, isRun: basename(path) === RUN_FILES.predictions };
}

/** The `run.json` beside the predictions. Beside a file of another name, it may well be another tool's. */
export function readRunRecord({ path, isRun }: PredictionsFile): Promise<RunRecord | undefined> {
  const file = join(dirname(path), RUN_FILES.record);
  const record = readRunFile(file, runRecordSchema, 'Restore it, or delete it.');
  return isRun ? record : record.catch(() => undefined);
}

export async function readPredictions(path: string, ids: ReadonlySet<string>): Promise<Prediction[]> {
  const tooLarge = excess((await stat(path).catch(() => undefined))?.size ?? 0, 'predictions');
  if (tooLarge) throw new UsageError(`${path} ${tooLarge}. Split it, and grade the parts.`);
  const text = await readIfThere(path);
  if (text !== undefined) return checkEntries(splitEntries(text), ids, path);
  const run = dirname(path);
  if (basename(path) === RUN_FILES.predictions && existsSync(join(run, RUN_FILES.record)))
    throw new UsageError(
      `The run in ${run} has no prediction yet. Run "featcarve infer" until an attempt ends.`,
    );
  throw new UsageError(`There is no file ${path}. Give -p a file of predictions, "gold" or "empty".`);
}

export function checkPredictions(values: readonly unknown[], ids: ReadonlySet<string>): Prediction[] {
  const entries = values.map((value, index) => ({ place: `item ${index + 1}`, value }));
  return checkEntries(entries, ids, 'The list of predictions');
}

/** One bad entry refuses them all: a score over the rest would be mistaken for the whole run's. */
function checkEntries(
  entries: readonly RawPrediction[],
  ids: ReadonlySet<string>,
  source: string,
): Prediction[] {
  const predictions: Prediction[] = [];
  const places = new Map<string, string>();

  function admit(entry: RawPrediction): string | undefined {
    if ('problem' in entry) return entry.problem;
    const { data, error } = predictionSchema.safeParse(entry.value);
    if (error) return describeIssue(error);
    if (!ids.has(data.instance_id)) return `the dataset has no task ${JSON.stringify(data.instance_id)}`;
    const attempt = `attempt ${data.n_attempt ?? 1} at ${data.instance_id}`;
    const first = places.get(attempt);
    if (first) return `it is a duplicate of ${first}, ${attempt}; give each attempt its own n_attempt`;
    places.set(attempt, entry.place);
    predictions.push(data);
    return undefined;
  }

  const problems = entries.flatMap((entry) => {
    const problem = admit(entry);
    return problem ? [`  ${entry.place}: ${problem}`] : [];
  });
  if (problems.length === 0) return predictions;
  const more = problems.length > SHOWN_PROBLEMS ? [`  and ${problems.length - SHOWN_PROBLEMS} more`] : [];
  const heading = `${source} cannot be graded. Correct or remove:`;
  throw new UsageError([heading, ...problems.slice(0, SHOWN_PROBLEMS), ...more].join('\n'));
}
