import { z } from 'zod';
import { FeatcarveError } from '../base/errors.js';
import { LIMITS } from '../base/size-limits.js';
import type { Dataset } from '../dataset/read/dataset.js';
import { byRepository } from './grade/repository-grader.js';
import { conversationSchema } from './oracle/conversation.js';
import type { PlannedAttempt, Solution } from './plan/plan.js';
import { resultSchema } from './run/result.js';

/** Enough to be worth opening a repository, and few enough to spread a run over many workers. */
const MAX_ATTEMPTS = 8;
const MAX_BYTES = 8 * 2 ** 20;

/** An attempt as it is sent to a worker. The worker reads the task from the shared dataset. */
export const sentSchema = resultSchema
  .pick({ instance_id: true, n_attempt: true, digest: true, claimed_finished: true, usage: true })
  .extend({
    solution: z.union([
      z.object({ kind: z.literal('gold') }),
      z.object({
        kind: z.literal('missing'),
        status: z.enum(['error', 'not-applied']).optional(),
        reason: z.string().optional(),
      }),
      z.object({ kind: z.literal('patch'), base64: z.string() }),
    ]),
    conversation: conversationSchema.optional(),
  });

type Sent = z.infer<typeof sentSchema>;

export function inBatches(attempts: readonly PlannedAttempt[]): PlannedAttempt[][] {
  return byRepository(attempts).flatMap((group) => {
    const batches: PlannedAttempt[][] = [];
    let bytes = 0;
    for (const attempt of group) {
      const size = attempt.solution.kind === 'patch' ? attempt.solution.patch.length : 0;
      const last = batches.at(-1);
      const fits = last && last.length < MAX_ATTEMPTS && bytes + size <= MAX_BYTES;
      if (fits) last.push(attempt);
      else batches.push([attempt]);
      bytes = fits ? bytes + size : size;
    }
    return batches;
  });
}

export function toSent({ task, solution, ...known }: PlannedAttempt): Sent {
  if (solution.kind === 'folder') throw new Error('A folder cannot be sent');
  // A patch that is too large is cut just past the limit, and so is still refused.
  const sent =
    solution.kind === 'patch'
      ? { kind: solution.kind, base64: solution.patch.toString('base64', 0, LIMITS.patch + 1) }
      : solution;
  return { ...known, digest: task.digest, solution: sent };
}

export async function fromSent(
  dataset: Dataset,
  { digest, solution, conversation, ...known }: Sent,
): Promise<PlannedAttempt> {
  const task = await dataset.task(known.instance_id);
  if (task.digest !== digest)
    throw new FeatcarveError(
      `The worker has another version of ${task.id}, in ${dataset.dir}. Share one dataset.`,
    );
  const received: Solution =
    solution.kind === 'patch' ? { kind: 'patch', patch: Buffer.from(solution.base64, 'base64') } : solution;
  return { ...known, task, conversation, solution: received };
}
