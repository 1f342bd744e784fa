import { Command, InvalidArgumentError, Option } from 'commander';
import type { SplitsOptions } from '../../dataset/splits/draw.js';
import { DEFAULT_SETTINGS as DEFAULTS, HARD_SHARE } from '../../dataset/splits/settings.js';
import { type DatasetFlags, datasetOption } from '../arguments/flags.js';
import { wholeNumber } from '../arguments/values.js';
import { print } from '../terminal/print.js';
import { describeSplits } from '../views/splits.js';

function share(value: string): number {
  const number = Number(value);
  if (number > 0 && number < 1) return number;
  throw new InvalidArgumentError('Give a share above 0 and below 1, such as 0.2.');
}

function hardShare(value: string): number {
  if (/^\d*\.?\d+$/.test(value) && Number(value) < 1) return Number(value);
  throw new InvalidArgumentError('Give a share from 0 to below 1, such as 0.25.');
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
    .action(async ({ json, ...options }: DatasetFlags & SplitsOptions) => {
      const { drawSplits } = await import('../../dataset/splits/draw.js');
      print({ json }, await drawSplits({ ...options, signal }), describeSplits);
    });
}
