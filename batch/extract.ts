import { join } from 'node:path';
import { lookUp } from '../base/collections.js';
import { describeError, UsageError } from '../base/errors.js';
import { readTask } from '../dataset/files/task-folder.js';
import { TASKS } from '../dataset/schema/layout.js';
import type { Task } from '../dataset/schema/task.js';
import { refreshSplits } from '../dataset/splits/splits.js';
import { changeDataset, checkOutput } from '../dataset/write/writer.js';
import { warningOnce } from '../execution/context.js';
import type { ExtractResult, RepositoryResult, RunOptions } from '../execution/options.js';
import type { ExtractJob } from '../pipeline/job/job.js';
import type { TimedOutcome } from '../pipeline/job/outcome.js';
import type { ExtractOptions } from '../pipeline/job/settings.js';
import { readOptions, type Settings } from '../pipeline/job/settings.js';
import { extractLocally } from './local.js';
import { type ListedRepository, planBatch, readEntries } from './plan.js';
import { shardFilter } from './shard.js';

/** Builds verified tasks from repositories. One that fails is reported, and the others are still done. */
export async function extract(options: ExtractOptions): Promise<ExtractResult> {
  const { repos, jobs: _, shard, queue, ...settings } = readOptions(options);
  const { out, runtime, baseImage } = settings;
  const run = { ...options, runtime, baseImage, onProgress: warningOnce(options.onProgress) };
  const isOurs = shardFilter(shard);
  const listed = readEntries(repos);
  const entries = listed.filter(({ target }) => isOurs(target.address.name));
  if (queue !== undefined) checkQueueable(entries, settings);
  await checkOutput(out);

  const planned = await planBatch(entries, settings, run);
  const jobs = planned.flatMap(({ job, unchanged }) => (unchanged ? [] : job));
  const outcomes = await runJobs(jobs, queue, run);

  const repositories: RepositoryResult[] = [];
  for (const { job, unchanged } of planned) {
    const { outcome, seconds } = unchanged ? { outcome: unchanged, seconds: 0 } : lookUp(outcomes, job);
    if (outcome.status === 'failed' && outcome.blame === 'usage' && listed.length === 1)
      throw new UsageError(outcome.error);
    repositories.push(await resultOf(job, { outcome, seconds }));
  }
  // A run that fails early leaves no empty dataset. An empty shard does leave one, for `merge`.
  const isStored = entries.length === 0 || repositories.some(({ status }) => status === 'done');
  if (isStored && !settings.dryRun) await changeDataset(out, options.signal, () => refreshSplits(out));
  return { dataset: out, repositories };
}

function checkQueueable(entries: readonly ListedRepository[], { dryRun, modelUrl }: Settings): void {
  if (dryRun) throw new UsageError('--dry-run writes no dataset, which workers need. Leave out --queue.');
  const withCredentials = modelUrl?.includes('@')
    ? 'the model'
    : entries.find(({ target }) => target.address.credentials)?.target.address.name;
  if (!withCredentials) return;
  throw new UsageError(
    `The address of ${withCredentials} has credentials, which --queue would store in Redis.\nLeave them out, and set them up on each worker.`,
  );
}

async function runJobs(
  jobs: readonly ExtractJob[],
  queue: string | undefined,
  options: RunOptions,
): Promise<Map<ExtractJob, TimedOutcome>> {
  if (queue === undefined) return extractLocally(jobs, options);
  const { extractOnQueue } = await import('./queued.js');
  return extractOnQueue(queue, jobs, options);
}

async function resultOf(
  { name: repo, settings }: ExtractJob,
  { outcome, seconds }: TimedOutcome,
): Promise<RepositoryResult> {
  if (outcome.status === 'failed') return { status: 'failed', repo, error: outcome.error };
  const { status, ...done } = outcome;
  try {
    return { status, repo, ...done, tasks: await readTasks(settings.out, done.tasks), seconds };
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
