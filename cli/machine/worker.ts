import { setMaxListeners } from 'node:events';
import { resolve } from 'node:path';
import { answerExtraction, extraction } from '../../batch/queued.js';
import { answerGrading, grading } from '../../evaluation/queued.js';
import { jobsOf, reporterFor, resolveRuntime, warningOnce } from '../../execution/context.js';
import type { RunOptions } from '../../execution/options.js';
import { handler, serve } from '../../execution/queue/serve.js';
import { Slots } from '../../execution/slots.js';

export interface WorkerOptions extends RunOptions {
  queue: string;
  dataset?: string;
  lease: number;
  idle?: number;
  signal: AbortSignal;
}

/** Extracts and grades for others. Gives the number of jobs that it did. */
export async function work({ queue, dataset, lease, idle, ...given }: WorkerOptions): Promise<number> {
  const own = await resolveRuntime({ ...given, onProgress: warningOnce(given.onProgress) });
  setMaxListeners(0, own.signal);
  const worker = { own, slots: new Slots(jobsOf(own)), dataset: dataset && resolve(dataset) };
  const handlers = [
    handler(extraction, (job) => answerExtraction(job, worker)),
    handler(grading, (job) => answerGrading(job, worker)),
  ];
  return serve(queue, handlers, {
    concurrency: jobsOf(own),
    leaseSeconds: lease,
    idleSeconds: idle,
    signal: own.signal,
    report: reporterFor('worker', own),
  });
}
