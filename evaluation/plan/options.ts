import { z } from 'zod';
import { UsageError } from '../../base/errors.js';
import type { TaskFilter } from '../../dataset/read/dataset.js';
import { SPEC_LEVELS, type SpecLevel } from '../../dataset/schema/fact.js';
import type { RunOptions } from '../../execution/options.js';
import type { Prediction } from '../run/settings.js';

export interface EvaluateOptions extends RunOptions, TaskFilter {
  /** The dataset's folder. Defaults to `output`. */
  dataset?: string;
  /** `gold`, `empty`, the path of a file or of a run's folder, or the predictions themselves. */
  predictions?: string | readonly Prediction[];
  /** In place of `predictions`: a folder that solves the one task in `ids`. It is only read. */
  workspace?: string;
  /** The folder for the report, and for the results that a later call resumes from. Without it, nothing is written. */
  out?: string;
  /** Grades again what `out` already holds. */
  force?: boolean;
  /** The URL of a Redis server, through which workers get the attempts. They must share the dataset. */
  queue?: string;
  /** Shell commands to run on each solution, such as a linter. They never change a verdict. */
  checks?: readonly string[];
  /** The statement that the agent had. Defaults to what `run.json` says, then to `full`. */
  spec?: SpecLevel;
  /** The hidden tests that the agent's workspace had. Defaults to what `run.json` says, then to none. */
  visibleTests?: 'all' | 'sample';
}

const text = z.string().min(1);

const optionsSchema = z
  .object({
    dataset: text,
    predictions: z.union([text, z.array(z.unknown())]),
    workspace: text,
    ids: z.array(text),
    level: z.literal([1, 2]),
    out: text,
    queue: text,
    checks: z.array(text),
    spec: z.enum(SPEC_LEVELS),
    visibleTests: z.enum(['all', 'sample']),
    jobs: z.int().positive(),
    timeout: z.number().positive(),
  })
  .partial();

export function checkOptions(options: EvaluateOptions): void {
  const issue = optionsSchema.safeParse(options).error?.issues[0];
  if (issue) throw new UsageError(`The option ${issue.path.join('.')} is wrong. ${issue.message}.`);
  if ((options.predictions === undefined) === (options.workspace === undefined))
    throw new UsageError('Give either predictions (-p) or a folder to grade (--workspace).');
  if (options.workspace !== undefined && options.queue !== undefined)
    throw new UsageError('A workspace is graded where it is. Leave out --queue.');
  if (options.workspace !== undefined && options.ids?.length !== 1)
    throw new UsageError('A workspace solves one task. Name it with --task-id.');
}
