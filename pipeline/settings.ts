import { z } from 'zod';
import { overridesSchema } from '../dataset/repository.js';
import { UsageError } from '../errors.js';
import type { ExtractOptions } from './options.js';

const text = z.string().min(1);
const count = z.int().positive();
const requestSchema = overridesSchema.extend({ repo: text, ref: text.optional() }).strict();

const DEFAULT_MIN_LINES = 30;

const settingsSchema = z
  .object({
    repos: z
      .array(z.preprocess((value) => (typeof value === 'string' ? { repo: value } : value), requestSchema))
      .min(1),
    out: text.default('output'),
    tests: z.array(text).optional(),
    levels: z
      .array(z.literal([1, 2]))
      .min(1)
      .default([1, 2]),
    minLines: count.optional(),
    minTests: count.default(3),
    maxTasks: count.default(Number.POSITIVE_INFINITY),
    maxP2p: count.default(5000),
    mutants: z.int().nonnegative().default(20),
    seed: z.int().default(0),
    feature: text.optional(),
    dryRun: z.boolean().default(false),
    update: z.boolean().default(false),
    prune: z.boolean().default(false),
    model: text.optional(),
    modelUrl: z.url({ protocol: /^https?$/ }).optional(),
    python: text.optional(),
    jobs: count.optional(),
    timeout: z.number().positive().optional(),
  })
  // Whoever names a feature wants it, however small.
  .transform((settings) => ({
    ...settings,
    minLines: settings.minLines ?? (settings.feature ? 1 : DEFAULT_MIN_LINES),
  }));

/** The options of an extraction, checked and completed. */
export type Settings = z.infer<typeof settingsSchema>;

export function readSettings(options: ExtractOptions): Settings {
  const { data, error } = settingsSchema.safeParse(options);
  if (data) return data;
  const [issue] = error.issues;
  throw new UsageError(`The option ${issue?.path.join('.')} is wrong. ${issue?.message}.`);
}
