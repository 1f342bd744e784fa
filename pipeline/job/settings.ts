import { resolve } from 'node:path';
import { z } from 'zod';
import { parseOptions } from '../../base/parse-options.js';
import { LANGUAGE_NAMES } from '../../dataset/schema/language-name.js';
import type { RepositoryRequest, RunOptions } from '../../execution/options.js';
import { runChoiceSchema } from '../../execution/queue/worker-config.js';
import { overridesSchema } from '../../extractors/registry.js';
import { readChoice } from '../../runtime/choice.js';

const text = z.string().min(1);
const count = z.int().positive();
const level = z.literal([1, 2]);
export const requestSchema = overridesSchema.extend({ repo: text, ref: text.optional() }).strict();

const DEFAULT_MIN_LINES = 30;

/** The settings that decide a repository's tasks. A change to one makes a stored result out of date. */
export const recipeSchema = runChoiceSchema.extend({
  /** The one language to make tasks in. Without it, each that has tests. */
  language: z.enum(LANGUAGE_NAMES).optional(),
  /** Globs for the test files that features are drawn from. */
  tests: z.array(text).readonly().optional(),
  /** 1: add a feature to the repository. 2: write it from scratch. Defaults to both. */
  levels: z.array(level).min(1).readonly().default([1, 2]),
  minLines: count,
  minTests: count.default(3),
  /** For each repository. Level 1 is filled first. */
  maxTasks: count.optional(),
  /** The longest pass-to-pass list. By default all of a small suite, and about a twentieth of a large one. */
  maxP2p: count.optional(),
  /** Mutants for each task, to measure the strength of its tests. 0 skips that. */
  mutants: z.int().nonnegative().default(20),
  /** Breaks ties between equally good candidates, and draws the mutants. */
  seed: z.int().default(0),
  /** `PATH` or `PATH::NAME`: carve this module or definition and nothing else. */
  feature: text.optional(),
  /** `YYYY-MM-DD`: only features of which most lines were written on or after that day. */
  since: z.iso.date('give a day as YYYY-MM-DD').optional(),
  /** The most variants of each level-1 task. */
  variants: z.int().nonnegative().default(0),
  /** A model that says what test files are about, and writes the statements. */
  model: text.optional(),
  /** Its OpenAI-compatible server. Defaults to `OPENAI_BASE_URL`, then to OpenAI's own. */
  modelUrl: z.url({ protocol: /^https?$/ }).optional(),
});

/** The options of `extract`, checked and with their defaults: the one form in which every stage sees them. */
export const settingsSchema = recipeSchema.extend({
  /** The dataset's folder. Defaults to `output`. */
  out: text.default('output'),
  /** List the candidates; verify and write nothing. */
  dryRun: z.boolean().default(false),
  /** Move a repository that has no `ref` from its stored commit to the newest. */
  update: z.boolean().default(false),
  /** Delete the stored tasks of these repositories that this run did not produce. */
  prune: z.boolean().default(false),
  /** Use nothing that earlier runs found, except clones and environments. */
  force: z.boolean().default(false),
  /** Seconds that one repository may take, not counting the wait for its turn. */
  repoTimeout: z.number().positive().optional(),
});

const batchSchema = settingsSchema.extend({
  repos: z
    .array(z.preprocess((value) => (typeof value === 'string' ? { repo: value } : value), requestSchema))
    .min(1),
  jobs: count.optional(),
  /** `K/N`: do only the Kth of N parts of `repos`. */
  shard: text.optional(),
  /** The URL of a Redis server, through which workers get the repositories. They must share `out`. */
  queue: text.optional(),
});

export interface ExtractOptions extends RunOptions, Omit<Partial<BatchSettings>, keyof RunOptions | 'repos'> {
  repos: readonly (string | RepositoryRequest)[];
}

type BatchSettings = z.infer<typeof batchSchema>;
export type Settings = z.infer<typeof settingsSchema>;

/** The settings, beside the options that say which repositories are done, and where. */
export function readOptions(options: ExtractOptions): BatchSettings {
  // Whoever names a feature wants it, however small.
  const minLines = options.minLines ?? (options.feature ? 1 : DEFAULT_MIN_LINES);
  const data = parseOptions(batchSchema, { ...options, ...readChoice(options), minLines });
  return { ...data, out: resolve(data.out) };
}
