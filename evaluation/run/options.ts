import { z } from 'zod';
import { SPEC_LEVELS } from '../../dataset/schema/spec-level.js';

export const text = z.string().min(1);
export const texts = z.array(text).readonly();

/** The options that `infer` and `evaluate` share. */
export const commonOptionsSchema = z.object({
  /** The dataset's folder. Defaults to `output`. */
  dataset: text,
  ids: texts,
  level: z.literal([1, 2]),
  /** The statement that the agent has. Defaults to `full`, or in grading to what `run.json` says. */
  spec: z.enum(SPEC_LEVELS),
  /** The hidden tests in the agent's workspace. Defaults to none, or in grading to what `run.json` says. */
  visibleTests: z.enum(['all', 'sample']),
  jobs: z.int().positive(),
  /** Seconds for one run of the tests. In `infer`: for one attempt, and an hour by default. */
  timeout: z.number().positive(),
});
