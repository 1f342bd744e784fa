import { availableParallelism } from 'node:os';
import PQueue from 'p-queue';
import { openRuntime } from '../runtime/open.js';
import type { Runtime } from '../runtime/runtime.js';
import type { RunOptions, Stage } from './options.js';

/** What all the work of one command shares. */
export interface Context {
  runtime: Runtime;
  options: RunOptions;
  jobs: number;
  /** Runs work when one of the `--jobs` slots is free. The work must not ask for another. */
  inSlot<T>(work: () => Promise<T>): Promise<T>;
}

/** Progress about one repository. */
export interface Reporter {
  stage(stage: Stage): void;
  count(stage: Stage, done: number, total: number): void;
  note(message: string): void;
  warn(message: string): void;
}

export async function withContext<T>(
  options: RunOptions,
  work: (context: Context) => Promise<T>,
): Promise<T> {
  const runtime = await openRuntime(options);
  const jobs = options.jobs ?? availableParallelism();
  const slots = new PQueue({ concurrency: jobs });
  const inSlot: Context['inSlot'] = (job) =>
    slots.add(() => {
      options.signal?.throwIfAborted();
      return job();
    });
  try {
    if (runtime.notIsolated) {
      reporterFor('local runtime', options).warn(
        `Repository code is not shut off from this machine: ${runtime.notIsolated}`,
      );
    }
    return await work({ runtime, options, jobs, inSlot });
  } finally {
    await runtime.close();
  }
}

export function reporterFor(repo: string, { onProgress }: RunOptions): Reporter {
  const warned = new Set<string>();
  return {
    stage: (stage) => onProgress?.({ type: 'stage', repo, stage }),
    count: (stage, done, total) => onProgress?.({ type: 'count', repo, stage, done, total }),
    note: (message) => onProgress?.({ type: 'note', repo, message }),
    warn(message) {
      if (!warned.has(message)) onProgress?.({ type: 'warning', repo, message });
      warned.add(message);
    },
  };
}

/** Like `Promise.all`, but a failure waits for the rest, so that no work outlives its caller. */
export async function allEnded<T>(work: readonly Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(work);
  return Promise.all(work);
}
