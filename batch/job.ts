import { z } from 'zod';
import { describeError, isMachineFault, UsageError } from '../base/errors.js';
import { type BaselineRecord, candidateSchema } from '../dataset/schema/repository.js';
import { taskSchema } from '../dataset/schema/task.js';
import type { Pruning } from '../dataset/write/store.js';
import { countLeftOut } from '../pipeline/baseline/left-out.js';
import { instructionsSchema, requestSchema } from '../pipeline/job/settings.js';

/** One repository's share of a batch, in a form that can go to another process or machine. */
export const jobSchema = z.object({
  /** Safe to print. */
  name: z.string(),
  request: requestSchema,
  /** The folder under `repos/` whose commit is kept. */
  keep: taskSchema.shape.id.nullable(),
  /** False where the list has the same project at another ref too. */
  isAlone: z.boolean(),
  instructions: instructionsSchema,
});

const doneSchema = z.object({
  status: z.literal('done'),
  commit: z.string(),
  /** By id. The tasks themselves are in the dataset. */
  tasks: z.array(taskSchema.shape.id),
  candidates: z.array(candidateSchema),
  tests: z.object({ stable: z.int(), leftOut: z.int() }),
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

export type ExtractJob = z.infer<typeof jobSchema>;
export type Done = z.infer<typeof doneSchema>;
export type Failed = z.infer<typeof failedSchema>;
export type JobOutcome = Done | Failed;
export type TimedOutcome = z.infer<typeof timedSchema>;

export function countTests({ stable_tests, left_out }: BaselineRecord): Done['tests'] {
  return { stable: stable_tests, leftOut: countLeftOut(left_out) };
}

export function failure(error: unknown): Failed {
  return { status: 'failed', blame: blameFor(error), error: describeError(error) };
}

function blameFor(error: unknown): Failed['blame'] {
  if (error instanceof UsageError) return 'usage';
  return isMachineFault(error) ? 'machine' : 'repository';
}

/** Two refs of one project must not delete each other. */
export function pruningOf({ instructions, isAlone }: ExtractJob): Pruning {
  if (!instructions.prune) return 'none';
  return isAlone ? 'commits' : 'tasks';
}
