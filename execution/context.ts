import { availableParallelism } from 'node:os';
import { chooseEngine } from '../runtime/docker/engine.js';
import type { Runtime } from '../runtime/runtime.js';
import type { Progress, RunOptions, Stage } from './options.js';
import { type InSlot, Slots } from './slots.js';

/** What all the work of one command shares. */
export interface Context {
  runtime: Runtime;
  options: RunOptions;
  inSlot: InSlot;
}

/** Progress about one repository. */
export interface Reporter {
  stage(stage: Stage): void;
  count(stage: Stage, done: number, total: number, tests?: number): void;
  note(message: string): void;
  warn(message: string): void;
}

/** The default is the smaller number of cores: an engine's may be fewer, and each job also needs one of ours. */
export function jobsOf({ jobs }: RunOptions, engineCores = Infinity): number {
  return jobs ?? Math.min(availableParallelism(), engineCores);
}

/** Decides `auto` and `jobs` once for several processes, each of which might take a busy engine for none. */
export async function resolveRuntime<Options extends RunOptions>(options: Options): Promise<Options> {
  const engine = await chooseEngine(options);
  return { ...options, runtime: engine ? 'docker' : 'local', jobs: jobsOf(options, engine?.cores) };
}

/** `sharedSlots` is for work that shares the machine with other work of ours. */
export async function withContext<T>(
  options: RunOptions,
  work: (context: Context) => Promise<T>,
  sharedSlots?: InSlot,
): Promise<T> {
  // Loaded only now: a batch leaves all running to other processes.
  const { openRuntime } = await import('../runtime/machine/open.js');
  const runtime = await openRuntime(options);
  const slots = sharedSlots ?? new Slots(jobsOf(options, runtime.cores)).join();
  const inSlot: InSlot = (job, isUrgent) =>
    slots(() => {
      options.signal?.throwIfAborted();
      return job();
    }, isUrgent);
  try {
    if (runtime.notIsolated) {
      reporterFor('local runtime', options).warn(
        `Repository code is not shut off from this machine: ${runtime.notIsolated}`,
      );
    }
    return await work({ runtime, options, inSlot });
  } finally {
    await runtime.close();
  }
}

export function reporterFor(repo: string, options: RunOptions): Reporter {
  const onProgress = warningOnce(options.onProgress);
  return {
    stage: (stage) => onProgress({ type: 'stage', repo, stage }),
    count: (stage, done, total, tests) =>
      onProgress({ type: 'count', repo, stage, done, total, ...(tests ? { tests } : {}) }),
    note: (message) => onProgress({ type: 'note', repo, message }),
    warn: (message) => onProgress({ type: 'warning', repo, message }),
  };
}

/** Passes progress on, but drops a warning that was already given. */
export function warningOnce(onProgress: RunOptions['onProgress']): (progress: Progress) => void {
  const warned = new Set<string>();
  return (progress) => {
    const warning = progress.type === 'warning' && `${progress.repo}\n${progress.message}`;
    if (!warning || !warned.has(warning)) onProgress?.(progress);
    if (warning) warned.add(warning);
  };
}

/** Like `Promise.all`, but a failure waits for the rest, so that no work outlives its caller. */
export async function allEnded<T>(work: readonly Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(work);
  return Promise.all(work);
}
