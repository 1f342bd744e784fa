import { Command, InvalidArgumentError, Option } from 'commander';
import {
  DEFAULT_SETTINGS as DEFAULTS,
  HARD_SHARE,
  type SplitSettings,
} from '../../dataset/splits/settings.js';
import { type DatasetFlags, datasetOf, datasetOption } from '../arguments/flags.js';
import { wholeNumber } from '../arguments/values.js';
import { print } from '../terminal/print.js';
import { describeSplits } from '../views/splits.js';

type Flags = DatasetFlags & Partial<SplitSettings> & { keep?: true };

function share(value: string): number {
  const number = Number(value);
  if (number > 0 && number < 1) return number;
  throw new InvalidArgumentError('Give a share above 0 and below 1, such as 0.2.');
}

function hardShare(value: string): number {
  if (/^\d*\.?\d+$/.test(value) && Number(value) < 1) return Number(value);
  throw new InvalidArgumentError('Give a share from 0 to below 1, such as 0.25.');
}

/** lite must fit in fast, so a size that was not given is adjusted to the one that was. */
function settingsFrom(flags: Flags, base: SplitSettings): SplitSettings {
  const fast = flags.fast ?? Math.max(base.fast, flags.lite ?? 0);
  const lite = flags.lite ?? Math.min(base.lite, fast);
  const { seed = base.seed, holdout = base.holdout, hard = base.hard } = flags;
  return { lite, fast, seed, holdout, hard };
}

export function splitsCommand(signal: AbortSignal): Command {
  return new Command('splits')
    .description('regenerate the lite, fast, full and hard splits')
    .addOption(datasetOption())
    .option('--lite <n>', `tasks in lite (default: ${DEFAULTS.lite})`, wholeNumber(1))
    .option('--fast <n>', `tasks in fast (default: ${DEFAULTS.fast})`, wholeNumber(1))
    .option('--seed <n>', `decides the draw (default: ${DEFAULTS.seed})`, wholeNumber(0))
    .option('--holdout <share>', 'also write train and test, divided by repository', share)
    .addOption(
      new Option('--hard [share]', 'the most that any setup resolves of a task in hard')
        .preset(String(HARD_SHARE))
        .argParser(hardShare),
    )
    .option('--keep', 'start from the settings of the last time, in place of the defaults')
    .action(async (flags: Flags) => {
      const { readSplitSettings, writeSplits } = await import('../../dataset/splits/splits.js');
      const { exclusively } = await import('../../dataset/files/staging.js');
      const dataset = await datasetOf(flags);
      const result = await exclusively(dataset.dir, signal, async () => {
        const base = flags.keep ? await readSplitSettings(dataset.dir) : DEFAULTS;
        return writeSplits(dataset, settingsFrom(flags, base));
      });
      print(flags, result, describeSplits);
    });
}
