import { Command } from 'commander';
import { DEFAULT_DATASET, type JsonFlag } from '../arguments/flags.js';
import { text, texts } from '../arguments/values.js';
import { shortPath } from '../terminal/invocation.js';
import { count } from '../terminal/layout.js';
import { print, tell } from '../terminal/print.js';

export function mergeCommand(signal: AbortSignal): Command {
  return new Command('merge')
    .description('join datasets, such as those of --shard')
    .argument('<dir...>', 'the datasets; they are only read', texts)
    .option('--out <dir>', 'a new folder, or a dataset to add to', text, DEFAULT_DATASET)
    .option('--force', 'where two differ on a task or an environment, take the later')
    .action(async (inputs: string[], { json, ...flags }: JsonFlag & { out: string; force?: true }) => {
      const { mergeDatasets } = await import('../../dataset/write/merge.js');
      const result = await mergeDatasets({ inputs, ...flags, signal });
      for (const id of result.disputed)
        tell(`warning: ${id} was both accepted and rejected. It is rejected.`);
      for (const id of result.unrevised)
        tell(`warning: ${id} has a generated statement again. Its revision is kept for the next extraction.`);
      print({ json }, result, ({ dataset, tasks, added }) => [
        `The dataset in ${shortPath(dataset)} has ${count(tasks, 'task')}, ${added} of them new.`,
      ]);
    });
}
