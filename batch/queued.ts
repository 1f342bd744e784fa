import { z } from 'zod';
import { MachineError } from '../base/errors.js';
import { createDataset } from '../dataset/write/writer.js';
import { reporterFor } from '../execution/context.js';
import type { Progress, RunOptions } from '../execution/options.js';
import { dispatch } from '../execution/queue/dispatch.js';
import type { JobKind } from '../execution/queue/job.js';
import { settle, sharedDataset, type WorkerConfig } from '../execution/queue/worker-config.js';
import { type ExtractJob, jobSchema, type TimedOutcome, timedSchema } from './job.js';
import { supervise } from './supervise.js';

const answerSchema = timedSchema.extend({
  warnings: z.array(z.object({ repo: z.string(), message: z.string() })),
});

type Answer = z.infer<typeof answerSchema>;

export const extraction: JobKind<ExtractJob, Answer> = {
  name: 'extract',
  order: jobSchema,
  answer: answerSchema,
};

/** Hands orders to workers, which write to the dataset themselves. */
export async function extractOnQueue(
  url: string,
  orders: readonly ExtractJob[],
  options: RunOptions,
): Promise<Map<ExtractJob, TimedOutcome>> {
  const results = new Map<ExtractJob, TimedOutcome>();
  const report = reporterFor('queue', options);
  await dispatch(url, extraction, orders, {
    signal: options.signal,
    report,
    // Its presence tells a worker that it sees the same folder.
    prepare: async () => void (orders[0] && (await createDataset(orders[0].instructions.out))),
    async onReply(order, reply) {
      const { warnings, ...timed } = reply.status === 'answered' ? reply.answer : unanswered(reply.error);
      results.set(order, timed);
      for (const { repo, message } of warnings) reporterFor(repo, options).warn(message);
      const ending = timed.outcome.status === 'done' ? 'is done' : 'failed';
      report.note(`${order.name} ${ending} (${results.size}/${orders.length})`);
    },
  });
  return results;
}

function unanswered(error: string): Answer {
  return { outcome: { status: 'failed', blame: 'machine', error }, seconds: 0, warnings: [] };
}

/** A worker's side of it. */
export async function answerExtraction(order: ExtractJob, post: WorkerConfig): Promise<Answer> {
  const { own, slots } = post;
  const instructions = { ...order.instructions, out: sharedDataset(post, order.instructions.out) };
  const warnings: Answer['warnings'] = [];
  const onProgress = (progress: Progress): void => {
    if (progress.type === 'warning') warnings.push(progress);
    own.onProgress?.(progress);
  };
  const options = { ...own, ...settle(instructions, post), onProgress };
  const { outcome, seconds } = await supervise({ ...order, instructions }, slots.join(), options);
  if (outcome.status === 'failed' && outcome.blame === 'machine') throw new MachineError(outcome.error);
  return { outcome, seconds, warnings };
}
