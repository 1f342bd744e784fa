import { z } from 'zod';
import { UsageError } from '../../base/errors.js';
import { overridesSchema } from '../../dataset/schema/repository.js';
import type { ExtractOptions } from '../../execution/options.js';

const text = z.string().min(1);
const count = z.int().positive();
export const requestSchema = overridesSchema.extend({ repo: text, ref: text.optional() }).strict();

const DEFAULT_MIN_LINES = 30;

/** What decides a repository's tasks. */
export const recipeSchema = z.object({
  tests: z.array(text).optional(),
  levels: z
    .array(z.literal([1, 2]))
    .min(1)
    .default([1, 2]),
  minLines: count.optional(),
  minTests: count.default(3),
  maxTasks: count.optional(),
  maxP2p: count.default(5000),
  mutants: z.int().nonnegative().default(20),
  seed: z.int().default(0),
  feature: text.optional(),
  model: text.optional(),
  modelUrl: z.url({ protocol: /^https?$/ }).optional(),
  runtime: z.enum(['auto', 'docker', 'local']).optional(),
  baseImage: z.string().optional(),
  python: text.optional(),
  timeout: z.number().positive().optional(),
});

/** What is to be done with each repository. */
export const instructionsSchema = recipeSchema.extend({
  out: text.default('output'),
  dryRun: z.boolean().default(false),
  update: z.boolean().default(false),
  prune: z.boolean().default(false),
  force: z.boolean().default(false),
  repoTimeout: z.number().positive().optional(),
});

const batchSchema = instructionsSchema.extend({
  repos: z
    .array(z.preprocess((value) => (typeof value === 'string' ? { repo: value } : value), requestSchema))
    .min(1),
  jobs: count.optional(),
  shard: text.optional(),
  queue: text.optional(),
});

export type Instructions = z.infer<typeof instructionsSchema>;

/** The instructions, completed. */
export type Settings = Instructions & { minLines: number; maxTasks: number };

export function readBatch(options: ExtractOptions): z.infer<typeof batchSchema> {
  const { data, error } = batchSchema.safeParse(options);
  if (data) return data;
  const [issue] = error.issues;
  throw new UsageError(`The option ${issue?.path.join('.')} is wrong. ${issue?.message}.`);
}

export function settingsOf(instructions: Instructions): Settings {
  // Whoever names a feature wants it, however small.
  const {
    feature,
    minLines = feature ? 1 : DEFAULT_MIN_LINES,
    maxTasks = Number.POSITIVE_INFINITY,
  } = instructions;
  return { ...instructions, minLines, maxTasks };
}
