import { resolve } from 'node:path';
import { z } from 'zod';
import { parseOptions } from '../../base/parse-options.js';
import type { ExtractOptions } from '../../execution/options.js';
import { runChoiceSchema } from '../../execution/queue/worker-config.js';
import { overridesSchema } from '../../extractors/registry.js';
import { readChoice } from '../../runtime/choice.js';

const text = z.string().min(1);
const count = z.int().positive();
export const requestSchema = overridesSchema.extend({ repo: text, ref: text.optional() }).strict();

const DEFAULT_MIN_LINES = 30;

/** The settings that decide a repository's tasks. A change to one makes a stored result out of date. */
export const recipeSchema = runChoiceSchema.extend({
  tests: z.array(text).optional(),
  levels: z
    .array(z.literal([1, 2]))
    .min(1)
    .default([1, 2]),
  minLines: count,
  minTests: count.default(3),
  maxTasks: count.optional(),
  maxP2p: count.default(5000),
  mutants: z.int().nonnegative().default(20),
  seed: z.int().default(0),
  feature: text.optional(),
  model: text.optional(),
  modelUrl: z.url({ protocol: /^https?$/ }).optional(),
});

/** The options of `extract`, checked and with their defaults: the one form in which every stage sees them. */
export const settingsSchema = recipeSchema.extend({
  out: text.default('output'),
  dryRun: z.boolean().default(false),
  update: z.boolean().default(false),
  prune: z.boolean().default(false),
  force: z.boolean().default(false),
  repoTimeout: z.number().positive().optional(),
});

const batchSchema = settingsSchema.extend({
  repos: z
    .array(z.preprocess((value) => (typeof value === 'string' ? { repo: value } : value), requestSchema))
    .min(1),
  jobs: count.optional(),
  shard: text.optional(),
  queue: text.optional(),
});

export type Settings = z.infer<typeof settingsSchema>;

/** The settings, beside the options that say which repositories are done, and where. */
export function readOptions(options: ExtractOptions): z.infer<typeof batchSchema> {
  // Whoever names a feature wants it, however small.
  const minLines = options.minLines ?? (options.feature ? 1 : DEFAULT_MIN_LINES);
  const data = parseOptions(batchSchema, { ...options, ...readChoice(options), minLines });
  return { ...data, out: resolve(data.out) };
}
