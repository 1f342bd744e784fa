import { z } from 'zod';
import { MachineError } from '../base/errors.js';
import { createDataset } from '../dataset/write/writer.js';
import { reporterFor } from '../execution/context.js';
import type { Progress, RunOptions } from '../execution/options.js';
import { dispatch } from '../execution/queue/dispatch.js';
import type { JobKind } from '../execution/queue/job.js';
import { sharedDataset, type WorkerConfig, withWorkerDefaults } from '../execution/queue/worker-config.js';
import { type ExtractJob, jobSchema } from '../pipeline/job/job.js';
import { type TimedOutcome, timedSchema } from '../pipeline/job/outcome.js';
import { supervise } from './supervise.js';

const answerSchema = timedSchema.extend({
  warnings: z.array(z.object({ repo: z.string(), message: z.string() })),
});

type Answer = z.infer<typeof answerSchema>;

export const extraction: JobKind<ExtractJob, Answer> = {
  name: 'extract',
  request: jobSchema,
  answer: answerSchema,
};

/** Hands jobs to workers, which write to the dataset themselves. */
export async function extractOnQueue(
  url: string,
  jobs: readonly ExtractJob[],
  options: RunOptions,
): Promise<Map<ExtractJob, TimedOutcome>> {
  const results = new Map<ExtractJob, TimedOutcome>();
  const report = reporterFor('queue', options);
  await dispatch(url, extraction, jobs, {
    signal: options.signal,
    report,
    // A worker that finds the dataset knows that it shares the folder.
    prepare: async () => void (jobs[0] && (await createDataset(jobs[0].settings.out))),
    async onOutcome(job, reply) {
      const { warnings, ...timed } = reply.status === 'answered' ? reply.answer : unanswered(reply.error);
      results.set(job, timed);
      for (const { repo, message } of warnings) reporterFor(repo, options).warn(message);
      const ending = timed.outcome.status === 'done' ? 'is done' : 'failed';
      report.note(`${job.name} ${ending} (${results.size}/${jobs.length})`);
    },
  });
  return results;
}

function unanswered(error: string): Answer {
  return { outcome: { status: 'failed', blame: 'machine', error }, seconds: 0, warnings: [] };
}

/** Runs one queued job on a worker. */
export async function answerExtraction(job: ExtractJob, worker: WorkerConfig): Promise<Answer> {
  const { own, slots } = worker;
  const out = sharedDataset(worker, job.settings.out);
  const { runtime, ...choice } = withWorkerDefaults(job.settings, worker);
  const settings = { ...job.settings, ...choice, out };
  const warnings: Answer['warnings'] = [];
  const onProgress = (progress: Progress): void => {
    if (progress.type === 'warning') warnings.push(progress);
    own.onProgress?.(progress);
  };
  const options = { ...own, runtime, onProgress };
  const { outcome, seconds } = await supervise({ ...job, settings }, slots.join(), options);
  if (outcome.status === 'failed' && outcome.blame === 'machine') throw new MachineError(outcome.error);
  return { outcome, seconds, warnings };
}
