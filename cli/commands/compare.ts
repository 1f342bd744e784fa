import { Command } from 'commander';
import type { JsonFlag } from '../arguments/flags.js';
import { texts } from '../arguments/values.js';
import { print, tell } from '../terminal/print.js';
import { describeComparison } from '../views/comparison.js';

export function compareCommand(): Command {
  return new Command('compare')
    .description('set graded runs side by side')
    .argument('<run...>', 'folders that eval wrote; the first is the baseline', texts)
    .action(async (runs: string[], flags: JsonFlag) => {
      const { compare } = await import('../../evaluation/compare.js');
      const comparison = await compare(runs);
      for (const warning of comparison.warnings) tell(`warning: ${warning}`);
      print(flags, comparison, describeComparison);
    });
}
