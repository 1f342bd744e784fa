import { z } from 'zod';
import { parseOptions } from '../../base/parse-options.js';
import { exclusively } from '../files/staging.js';
import { openDataset } from '../read/dataset.js';
import { DEFAULT_SETTINGS, type SplitSettings } from './settings.js';
import { readSplitSettings, type SplitsResult, writeSplits } from './splits.js';

const optionsSchema = z
  .strictObject({
    /** The dataset's folder. Defaults to `output`. */
    dataset: z.string().min(1),
    /** How many tasks each of the two splits should have: 30 and 100 by default. */
    lite: z.int().positive(),
    fast: z.int().positive(),
    seed: z.int().nonnegative(),
    /** The share of tasks for `test`. With it, `train` and `test` are written too, divided by repository. */
    holdout: z.number().gt(0).lt(1),
    /** The most that any setup may resolve of a task in `hard`. */
    hard: z.number().min(0).lt(1),
    /** Starts from the settings of the last time, in place of the defaults. */
    keep: z.boolean(),
    signal: z.instanceof(AbortSignal),
  })
  .partial();

export type SplitsOptions = z.infer<typeof optionsSchema>;

/** Writes a dataset's splits anew. */
export async function drawSplits(options: SplitsOptions = {}): Promise<SplitsResult> {
  const { dataset: path = 'output', keep, signal } = parseOptions(optionsSchema, options);
  const dataset = await openDataset(path);
  return exclusively(dataset.dir, signal, async () => {
    const base = keep ? await readSplitSettings(dataset.dir) : DEFAULT_SETTINGS;
    return writeSplits(dataset, settingsFrom(options, base));
  });
}

/** lite must fit in fast, so a size that was not given is adjusted to the one that was. */
function settingsFrom(options: SplitsOptions, base: SplitSettings): SplitSettings {
  const fast = options.fast ?? Math.max(base.fast, options.lite ?? 0);
  const lite = options.lite ?? Math.min(base.lite, fast);
  const { seed = base.seed, holdout = base.holdout, hard = base.hard } = options;
  return { lite, fast, seed, holdout, hard };
}
