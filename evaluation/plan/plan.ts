import { existsSync } from 'node:fs';
import { realpath, stat } from 'node:fs/promises';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { groupBy, unique } from '../../base/collections.js';
import { UsageError } from '../../base/errors.js';
import type { Dataset } from '../../dataset/read/dataset.js';
import type { Task } from '../../dataset/schema/task.js';
import type { Conversation } from '../oracle/conversation.js';
import { patchBytes } from '../predictions/patch-text.js';
import { checkPredictions, locatePredictions, readPredictions, readRunRecord } from '../predictions/read.js';
import { readConversation } from '../run/open.js';
import type { GradingMachine } from '../run/report.js';
import type { Result } from '../run/result.js';
import { type Prediction, type RunSettings, runSettingsSchema } from '../run/settings.js';
import type { EvaluateOptions } from './options.js';
import { type NoSolution, unanswered } from './unanswered.js';

export type Solution =
  { kind: 'patch'; patch: Buffer } | { kind: 'folder'; dir: string } | { kind: 'gold' } | NoSolution;

export interface PlannedAttempt
  extends Pick<Result, 'instance_id' | 'n_attempt' | 'claimed_finished' | 'usage'> {
  task: Task;
  solution: Solution;
  conversation: Conversation | undefined;
}

/** What is to be graded. Making it finds every fault of the input before any work is done. */
export interface GradingPlan {
  dataset: Dataset;
  options: EvaluateOptions;
  /** By task id, then by number. */
  attempts: PlannedAttempt[];
  settings: RunSettings;
  /** As the report's `predictions`. */
  source: string | undefined;
  isFiltered: boolean;
  datasetTasks: number;
  warnings: string[];
}

export interface GradingResults {
  results: ReadonlyMap<PlannedAttempt, Result>;
  machine: GradingMachine;
}

export async function makePlan(dataset: Dataset, options: EvaluateOptions): Promise<GradingPlan> {
  const ids = new Set(await dataset.ids());
  const uniform = await uniformSolution(options);
  const plan = uniform
    ? {
        attempts: (await dataset.tasks(options)).map((task) => firstAttempt(task, uniform)),
        settings: runSettingsSchema.parse({ agent: options.predictions }),
        warnings: [],
      }
    : await planPredictions(dataset, ids, options);
  if (plan.attempts.length === 0)
    throw new UsageError('There is nothing to grade: no prediction was given, or no task is selected.');

  const { spec = plan.settings.spec, visibleTests: visible_tests = plan.settings.visible_tests } = options;
  const settings = { ...plan.settings, spec, visible_tests };
  const source = await sourceOf(options);
  return {
    ...plan,
    dataset,
    options,
    settings,
    source,
    isFiltered: isFiltered(options),
    datasetTasks: ids.size,
  };
}

/** What is graded, as a report in `out` names it. */
export async function sourceOf({ predictions, out = '.' }: EvaluateOptions): Promise<string | undefined> {
  if (typeof predictions !== 'string') return undefined;
  if (predictions === 'gold' || predictions === 'empty') return predictions;
  const { path } = await locatePredictions(predictions);
  const real = (each: string): Promise<string> =>
    realpath(each).catch(async () => join(await real(dirname(each)), basename(each)));
  return relative(await real(resolve(out)), join(await real(dirname(path)), basename(path)));
}

function isFiltered({ ids, level, language, split }: EvaluateOptions): boolean {
  return Boolean(ids?.length || level || language || split);
}

async function uniformSolution({ predictions, workspace }: EvaluateOptions): Promise<Solution | undefined> {
  if (predictions === 'gold') return { kind: 'gold' };
  if (predictions === 'empty') return { kind: 'patch', patch: Buffer.alloc(0) };
  if (workspace === undefined) return undefined;
  if (!(await stat(workspace).catch(() => undefined))?.isDirectory())
    throw new UsageError(`There is no folder ${workspace}. "featcarve checkout" writes a workspace.`);
  return { kind: 'folder', dir: resolve(workspace) };
}

async function planPredictions(
  dataset: Dataset,
  ids: ReadonlySet<string>,
  options: EvaluateOptions,
): Promise<Pick<GradingPlan, 'attempts' | 'settings' | 'warnings'>> {
  const { predictions: given = [] } = options;
  const file = typeof given === 'string' ? await locatePredictions(given) : undefined;
  const record = file && (await readRunRecord(file));
  // Only a run's own file is all that the run has to show.
  const asked = file?.isRun ? record : undefined;
  // An agent that gave up on everything left no file.
  const isEmpty = file && asked?.attempts && !existsSync(file.path);
  const predictions =
    file && !isEmpty ? await readPredictions(file.path, ids) : checkPredictions(file ? [] : [...given], ids);
  const run = file && dirname(file.path);

  const byTask = groupBy(predictions, ({ instance_id }) => instance_id);
  const ofRun = unique([...Object.keys(asked?.digests ?? {}), ...Object.keys(asked?.attempts ?? {})]);
  const all = unique([...byTask.keys(), ...ofRun.filter((id) => ids.has(id))]);
  const tasks = isFiltered(options)
    ? await dataset.tasks(options)
    : all.length > 0
      ? await dataset.tasks({ ids: all })
      : [];

  const attempts: PlannedAttempt[] = [];
  for (const task of tasks) {
    const own = (byTask.get(task.id) ?? []).map((prediction) => attemptOf(task, prediction));
    const numbers = own.map(({ n_attempt }) => n_attempt);
    for (const [n_attempt, solution] of asked ? unanswered(asked, task.id, numbers) : [])
      own.push({ ...firstAttempt(task, solution), n_attempt });
    if (own.length === 0) attempts.push(firstAttempt(task, { kind: 'missing' }));
    for (const attempt of own.sort((a, b) => a.n_attempt - b.n_attempt))
      attempts.push({ ...attempt, conversation: run ? await readConversation(run, attempt) : undefined });
  }
  const model = unique(predictions.flatMap(({ model_name_or_path }) => model_name_or_path ?? [])).join(', ');
  return {
    attempts,
    settings: record?.settings ?? runSettingsSchema.parse({ model: model || null }),
    warnings: [
      ...tasks
        .filter(({ id, digest }) => (record?.digests[id] ?? digest) !== digest)
        .map(({ id }) => changedSinceRun(id)),
      ...ofRun
        .filter((id) => !ids.has(id))
        .map((id) => `${id} was in the run, but is not in the dataset, and so does not count.`),
    ],
  };
}

/** `calibrate` finds such tasks by this warning, which older reports have too. */
export function changedSinceRun(id: string): string {
  return `${id} has changed since the agent ran: its digest differs.`;
}

function firstAttempt(task: Task, solution: Solution): PlannedAttempt {
  const unknown = { claimed_finished: null, usage: null, conversation: undefined };
  return { instance_id: task.id, n_attempt: 1, task, solution, ...unknown };
}

export function attemptOf(task: Task, prediction: Prediction): PlannedAttempt {
  const { refused: reason, model_patch } = prediction;
  const solution: Solution =
    reason && !model_patch
      ? { kind: 'missing', status: 'not-applied', reason }
      : { kind: 'patch', patch: patchBytes(prediction) };
  return {
    ...firstAttempt(task, solution),
    n_attempt: prediction.n_attempt ?? 1,
    claimed_finished: prediction.claimed_finished ?? null,
    usage: prediction.usage ?? null,
  };
}
