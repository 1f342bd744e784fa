import { stat } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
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

export type Solution =
  { kind: 'patch'; patch: Buffer } | { kind: 'folder'; dir: string } | { kind: 'gold' } | { kind: 'missing' };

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
  return { ...plan, dataset, options, settings, datasetTasks: ids.size };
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
  const predictions = file ? await readPredictions(file.path, ids) : checkPredictions([...given], ids);
  const run = file && dirname(file.path);
  const record = file && (await readRunRecord(file));

  const byTask = groupBy(predictions, ({ instance_id }) => instance_id);
  const isFiltered = Boolean(options.ids?.length || options.level || options.language || options.split);
  const filter = isFiltered ? options : { ids: [...byTask.keys()] };
  const tasks = isFiltered || byTask.size > 0 ? await dataset.tasks(filter) : [];

  const attempts: PlannedAttempt[] = [];
  for (const task of tasks) {
    const own = (byTask.get(task.id) ?? []).map((prediction) => attemptOf(task, prediction));
    if (own.length === 0) attempts.push(firstAttempt(task, { kind: 'missing' }));
    for (const attempt of own.sort((a, b) => a.n_attempt - b.n_attempt))
      attempts.push({ ...attempt, conversation: run ? await readConversation(run, attempt) : undefined });
  }
  const model = unique(predictions.flatMap(({ model_name_or_path }) => model_name_or_path ?? [])).join(', ');
  return {
    attempts,
    settings: record?.settings ?? runSettingsSchema.parse({ model: model || null }),
    warnings: tasks
      .filter(({ id, digest }) => (record?.digests[id] ?? digest) !== digest)
      .map(({ id }) => changedSinceRun(id)),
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

function attemptOf(task: Task, prediction: Prediction): PlannedAttempt {
  return {
    ...firstAttempt(task, { kind: 'patch', patch: patchBytes(prediction) }),
    n_attempt: prediction.n_attempt ?? 1,
    claimed_finished: prediction.claimed_finished ?? null,
    usage: prediction.usage ?? null,
  };
}
