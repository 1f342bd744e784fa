import { availableParallelism } from 'node:os';
import { settleMachine } from '../runtime/machine/detect.js';
import type { Runtime } from '../runtime/runtime.js';
import type { RunOptions, Stage } from './options.js';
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

/** An engine in a virtual machine may have few of our cores. One that has more still needs ours to feed it. */
export function jobsOf({ jobs }: RunOptions, engineCores = Infinity): number {
  return jobs ?? Math.min(availableParallelism(), engineCores);
}

/** The options with their runtime and jobs decided, for work that several processes share. */
export async function resolveRuntime<Options extends RunOptions>(options: Options): Promise<Options> {
  const { runtime, cores } = await settleMachine(options);
  return { ...options, runtime, jobs: jobsOf(options, cores) };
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

export function reporterFor(repo: string, { onProgress }: RunOptions): Reporter {
  const warned = new Set<string>();
  return {
    stage: (stage) => onProgress?.({ type: 'stage', repo, stage }),
    count: (stage, done, total, tests) =>
      onProgress?.({ type: 'count', repo, stage, done, total, ...(tests ? { tests } : {}) }),
    note: (message) => onProgress?.({ type: 'note', repo, message }),
    warn(message) {
      if (!warned.has(message)) onProgress?.({ type: 'warning', repo, message });
      warned.add(message);
    },
  };
}

/** For progress from several processes, which may all have the same to say about the machine. */
export function warningOnce(onProgress: RunOptions['onProgress']): RunOptions['onProgress'] {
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
