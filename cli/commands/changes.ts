import { Command } from 'commander';
import { UsageError } from '../../base/errors.js';
import { type DatasetFlags, datasetOf, datasetOption } from '../arguments/flags.js';
import { text } from '../arguments/values.js';
import { print } from '../terminal/print.js';
import { describeChanges } from '../views/changes.js';

export function changesCommand(): Command {
  return new Command('changes')
    .description('list the features that are new, changed and gone between two commits')
    .argument('[old]', 'a stored commit, or its start (default: the newest but one)', text)
    .argument('[new]', 'another (default: the newest)', text)
    .addOption(datasetOption())
    .option('--repo <owner/name>', 'only this repository', text)
    .action(
      async (old: string | undefined, fresh: string | undefined, flags: DatasetFlags & { repo?: string }) => {
        if (old && !fresh) throw new UsageError('Give two commits, or none for the last two.');
        const { findChanges } = await import('../../dataset/read/changes.js');
        const commits = old && fresh ? ([old, fresh] as const) : undefined;
        print(
          flags,
          await findChanges(await datasetOf(flags), { repo: flags.repo, commits }),
          describeChanges,
        );
      },
    );
}
