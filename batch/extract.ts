import { join, resolve } from 'node:path';
import { lookUp } from '../base/collections.js';
import { describeError, UsageError } from '../base/errors.js';
import { readTask } from '../dataset/files/task-folder.js';
import { TASKS } from '../dataset/schema/layout.js';
import type { Task } from '../dataset/schema/task.js';
import { refreshSplits } from '../dataset/splits/splits.js';
import { changeDataset, checkOutput } from '../dataset/write/writer.js';
import { warningOnce } from '../execution/context.js';
import type { ExtractOptions, ExtractResult, RepositoryResult, RunOptions } from '../execution/options.js';
import { type Instructions, readBatch } from '../pipeline/job/settings.js';
import { readChoice } from '../runtime/choice.js';
import type { ExtractJob, TimedOutcome } from './job.js';
import { extractLocally } from './local.js';
import { type ListedRepository, planBatch, readEntries } from './plan.js';
import { shardFilter } from './shard.js';

/** Builds verified tasks from repositories. One that fails is reported, and the others are still done. */
export async function extract(options: ExtractOptions): Promise<ExtractResult> {
  const { runtime, baseImage } = readChoice(options);
  const { repos, jobs, shard, queue, ...instructions } = readBatch({ ...options, runtime, baseImage });
  const { python, timeout } = instructions;
  const run = {
    runtime,
    baseImage,
    python,
    timeout,
    jobs,
    signal: options.signal,
    onProgress: warningOnce(options.onProgress),
  };
  const isOurs = shardFilter(shard);
  const listed = readEntries(repos);
  const entries = listed.filter(({ target }) => isOurs(target.address.name));
  if (queue !== undefined) checkQueueable(entries, instructions);
  const out = resolve(instructions.out);
  await checkOutput(out);

  const planned = await planBatch(entries, instructions, run);
  const orders = planned.flatMap(({ order, unchanged }) => (unchanged ? [] : order));
  const carriedOut = await carryOut(orders, queue, run);

  const repositories: RepositoryResult[] = [];
  for (const { order, unchanged } of planned) {
    const { outcome, seconds } = unchanged ? { outcome: unchanged, seconds: 0 } : lookUp(carriedOut, order);
    if (outcome.status === 'failed' && outcome.blame === 'usage' && listed.length === 1)
      throw new UsageError(outcome.error);
    repositories.push(await resultOf(order, { outcome, seconds }));
  }
  // A run that fails early leaves no empty dataset. An empty shard does leave one, for `merge`.
  const isStored = entries.length === 0 || repositories.some(({ status }) => status === 'done');
  if (isStored && !instructions.dryRun) await changeDataset(out, options.signal, () => refreshSplits(out));
  return { dataset: out, repositories };
}

function checkQueueable(entries: readonly ListedRepository[], { dryRun, modelUrl }: Instructions): void {
  if (dryRun) throw new UsageError('--dry-run writes no dataset, which workers need. Leave out --queue.');
  const secretive = modelUrl?.includes('@')
    ? 'the model'
    : entries.find(({ target }) => target.address.credentials)?.target.address.name;
  if (!secretive) return;
  throw new UsageError(
    `The address of ${secretive} has credentials, which --queue would store in Redis.\nLeave them out, and set them up on each worker.`,
  );
}

async function carryOut(
  orders: readonly ExtractJob[],
  queue: string | undefined,
  options: RunOptions,
): Promise<Map<ExtractJob, TimedOutcome>> {
  if (queue === undefined) return extractLocally(orders, options);
  const { extractOnQueue } = await import('./queued.js');
  return extractOnQueue(queue, orders, options);
}

async function resultOf(
  { name: repo, instructions }: ExtractJob,
  { outcome, seconds }: TimedOutcome,
): Promise<RepositoryResult> {
  if (outcome.status === 'failed') return { status: 'failed', repo, error: outcome.error };
  const { status, ...done } = outcome;
  try {
    return { status, repo, ...done, tasks: await readTasks(instructions.out, done.tasks), seconds };
  } catch (error) {
    return { status: 'failed', repo, error: describeError(error) };
  }
}

/** A repository's tasks list nearly the same tests. One copy of each id lets a large batch fit in memory. */
async function readTasks(out: string, ids: readonly string[]): Promise<Task[]> {
  const known = new Map<string, string>();
  const tasks: Task[] = [];
  for (const id of ids) {
    const task = await readTask(join(out, TASKS, id));
    for (const test of task.pass_to_pass) if (!known.has(test)) known.set(test, test);
    tasks.push({ ...task, pass_to_pass: task.pass_to_pass.map((test) => lookUp(known, test)) });
  }
  return tasks;
}
