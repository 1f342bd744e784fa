import { z } from 'zod';
import { resultSchema, statusSchema } from './result.js';
import { runSettingsSchema } from './settings.js';

/** The ends of a 95% confidence interval. */
const intervalSchema = z.tuple([z.number(), z.number()]);

/** Rates are means over tasks, from 0 to 1, and null where no task was graded. */
const scoresSchema = z.looseObject({
  /** The tasks and attempts that count: all but errors. */
  tasks: z.int(),
  attempts: z.int(),
  resolved_rate: z.number().nullable(),
  resolved_interval: intervalSchema.nullable(),
  /** The share of `fail_to_pass` that passed. */
  pass_rate: z.number().nullable(),
  pass_interval: intervalSchema.nullable(),
  /** The chance that one of `k` attempts resolves a task, over the tasks that have as many. */
  pass_at_k: z.array(
    z.looseObject({ k: z.int(), rate: z.number(), interval: intervalSchema, tasks: z.int() }),
  ),
});

const breakdownSchema = z.record(z.string(), scoresSchema);

export const machineSchema = z.object({
  runtime: z.enum(['docker', 'local']),
  /** False where predictions could reach the machine's files and network. */
  isolated: z.boolean(),
});

/** `report.json`. */
export const reportSchema = z.looseObject({
  format: z.literal(1),
  ...scoresSchema.shape,
  /** The absolute path of the dataset. Older reports lack it. */
  dataset: z.string().optional(),
  /** `gold`, `empty`, or the path of their file from the report's folder. */
  predictions: z.string().optional(),
  /** How many tasks the whole dataset has. */
  dataset_tasks: z.int(),
  /** Attempts by status. */
  statuses: z.record(statusSchema, z.int()),
  /** Attempts whose agent said that it had finished, and those of them that are not resolved. */
  claims: z.looseObject({ made: z.int(), denied: z.int() }),
  by: z.looseObject({
    level: breakdownSchema,
    repository: breakdownSchema,
    /** Leaves out the tasks that have none. */
    stratum: breakdownSchema,
    spec: breakdownSchema,
  }),
  settings: runSettingsSchema,
  grading: z.looseObject({
    ...machineSchema.shape,
    timeout: z.number().nullable(),
    checks: z.array(z.string()),
  }),
  warnings: z.array(z.string()),
  /** By task id, then by attempt. */
  results: z.array(resultSchema),
});

export type GradingMachine = z.infer<typeof machineSchema>;
export type Interval = z.infer<typeof intervalSchema>;
export type Scores = z.infer<typeof scoresSchema>;
type Rate = 'resolved_rate' | 'resolved_interval' | 'pass_rate' | 'pass_interval';
export type NamedRates = { name: string } & Pick<Scores, 'tasks' | Rate>;
export type Report = z.infer<typeof reportSchema>;
