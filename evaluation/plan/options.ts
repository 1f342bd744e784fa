import { z } from 'zod';
import { UsageError } from '../../base/errors.js';
import { parseOptions } from '../../base/parse-options.js';
import type { TaskFilter } from '../../dataset/read/dataset.js';
import type { RunOptions } from '../../execution/options.js';
import { commonOptionsSchema, text, texts } from '../run/options.js';
import type { Prediction } from '../run/settings.js';

const optionsSchema = commonOptionsSchema
  .extend({
    /** `gold`, `empty`, the path of a file or of a run's folder, or the predictions themselves. */
    predictions: z.union([text, z.array(z.custom<Prediction>()).readonly()]),
    /** In place of `predictions`: a folder that solves the one task in `ids`. It is only read. */
    workspace: text,
    /** The folder for the report, and for the results that a later call resumes from. Without it, nothing is written. */
    out: text,
    /** The URL of a Redis server, through which workers get the attempts. They must share the dataset. */
    queue: text,
    /** Shell commands to run on each solution, such as a linter. They never change a verdict. */
    checks: texts,
  })
  .partial();

export interface EvaluateOptions extends RunOptions, TaskFilter, z.infer<typeof optionsSchema> {
  /** Grades again what `out` already holds. */
  force?: boolean;
}

export function checkOptions(options: EvaluateOptions): void {
  parseOptions(optionsSchema, options);
  if ((options.predictions === undefined) === (options.workspace === undefined))
    throw new UsageError('Give either predictions (-p) or a folder to grade (--workspace).');
  if (options.workspace !== undefined && options.queue !== undefined)
    throw new UsageError('A workspace is graded where it is. Leave out --queue.');
  if (options.workspace !== undefined && options.ids?.length !== 1)
    throw new UsageError('A workspace solves one task. Name it with --task-id.');
}
