import { z } from 'zod';
import { describeError, isMachineFault, UsageError } from '../../base/errors.js';
import { candidateSchema } from '../../dataset/schema/repository.js';
import { taskSchema } from '../../dataset/schema/task.js';
import { addTokens } from '../../execution/model/tokens.js';

const doneSchema = z.object({
  status: z.literal('done'),
  commit: z.string(),
  /** By id. The tasks themselves are in the dataset. */
  tasks: z.array(taskSchema.shape.id),
  candidates: z.array(candidateSchema),
  tests: z.object({ stable: z.int(), leftOut: z.int() }),
  tokens: z.object({ input: z.number(), output: z.number() }).optional(),
  unchanged: z.literal(true).optional(),
});

const failedSchema = z.object({
  status: z.literal('failed'),
  blame: z.enum(['usage', 'repository', 'machine']),
  error: z.string(),
});

export const timedSchema = z.object({
  outcome: z.discriminatedUnion('status', [doneSchema, failedSchema]),
  seconds: z.number(),
});

export type Done = z.infer<typeof doneSchema>;
export type Failed = z.infer<typeof failedSchema>;
export type JobOutcome = Done | Failed;
export type TimedOutcome = z.infer<typeof timedSchema>;

/** The result of a repository, from those of its languages. */
export function joinDone([first, ...others]: readonly [Done, ...Done[]]): Done {
  return others.reduce(
    (all, { tasks, candidates, tests, tokens, unchanged }) => ({
      status: 'done',
      commit: all.commit,
      tasks: [...all.tasks, ...tasks],
      candidates: [...all.candidates, ...candidates],
      tests: { stable: all.tests.stable + tests.stable, leftOut: all.tests.leftOut + tests.leftOut },
      ...(all.tokens && tokens && { tokens: addTokens(all.tokens, tokens) }),
      ...(all.unchanged && unchanged && { unchanged }),
    }),
    first,
  );
}

export function failure(error: unknown): Failed {
  return { status: 'failed', blame: blameFor(error), error: describeError(error) };
}

function blameFor(error: unknown): Failed['blame'] {
  if (error instanceof UsageError) return 'usage';
  return isMachineFault(error) ? 'machine' : 'repository';
}
