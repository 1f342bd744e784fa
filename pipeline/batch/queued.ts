import { z } from 'zod';
import { createDataset } from '../../dataset/writer.js';
import { dispatch } from '../../queue/dispatch.js';
import type { JobKind } from '../../queue/job.js';
import { reporterFor } from '../context.js';
import type { Progress, RunOptions } from '../options.js';
import { type Order, orderSchema, type Timed, timedSchema } from './order.js';
import { type Post, settle, sharedDataset } from './post.js';
import { supervise } from './supervise.js';

const answerSchema = timedSchema.extend({
  warnings: z.array(z.object({ repo: z.string(), message: z.string() })),
});

type Answer = z.infer<typeof answerSchema>;

export const extraction: JobKind<Order, Answer> = {
  name: 'extract',
  order: orderSchema,
  answer: answerSchema,
};

/** Hands orders to workers, which write to the dataset themselves. */
export async function extractOnQueue(
  url: string,
  orders: readonly Order[],
  options: RunOptions,
): Promise<Timed[]> {
  const results: Timed[] = [];
  let done = 0;
  await dispatch(url, extraction, orders, {
    signal: options.signal,
    report: reporterFor('queue', options),
    // Its presence tells a worker that it sees the same folder.
    prepare: async () => void (orders[0] && (await createDataset(orders[0].instructions.out))),
    async onReply(index, reply) {
      const { warnings, ...timed }: Answer =
        reply.status === 'answered'
          ? reply.answer
          : {
              outcome: { status: 'failed', blame: 'repository', error: reply.error },
              seconds: 0,
              warnings: [],
            };
      results[index] = timed;
      for (const { repo, message } of warnings) reporterFor(repo, options).warn(message);
      reporterFor('queue', options).note(
        `${orders[index]?.name} is ${timed.outcome.status === 'done' ? 'done' : 'given up'} (${++done}/${orders.length})`,
      );
    },
  });
  return results;
}

/** A worker's side of it. */
export async function answerExtraction(order: Order, post: Post): Promise<Answer> {
  const { own, slots } = post;
  const instructions = {
    ...order.instructions,
    ...settle(order.instructions, post),
    out: sharedDataset(post, order.instructions.out),
  };
  const warnings: Answer['warnings'] = [];
  const onProgress = (progress: Progress): void => {
    if (progress.type === 'warning') warnings.push(progress);
    own.onProgress?.(progress);
  };
  const timed = await supervise({ ...order, instructions }, slots.join(), { ...own, onProgress });
  return { ...timed, warnings };
}
