import { Argument, Command } from 'commander';
import { UsageError } from '../../base/errors.js';
import type { SplitsResult } from '../../dataset/splits/splits.js';
import type { CurateRequest, DecisionChange } from '../../dataset/write/curate.js';
import { type DatasetFlags, datasetOf, datasetOption } from '../arguments/flags.js';
import { text } from '../arguments/values.js';
import { table } from '../terminal/layout.js';
import { type Paragraph, print } from '../terminal/print.js';
import { describeOrphans, splitTable } from '../views/splits.js';

type Flags = DatasetFlags & Pick<CurateRequest, 'why'>;

function describe(result: SplitsResult & { changes: DecisionChange[] }): Paragraph[] {
  const word = (decision: DecisionChange['after']): string => (decision ? `${decision}ed` : 'undecided');
  const rows = result.changes.map(({ id, before, after }) => [id, word(before), word(after)]);
  return [table(['Task', 'Was', 'Now'], rows), splitTable(result), describeOrphans(result.orphans)];
}

export function curateCommand(signal: AbortSignal): Command {
  return new Command('curate')
    .description('record decisions in curation.yaml, and update the splits')
    .addArgument(new Argument('<action>', 'reset forgets a decision').choices(['accept', 'reject', 'reset']))
    .argument('<id...>', "the tasks' ids, or unique prefixes")
    .addOption(datasetOption())
    .option('--why <text>', 'the reason, which is kept with the decision', text)
    .action(async (action: CurateRequest['action'], ids: string[], flags: Flags) => {
      if (action === 'reset' && flags.why) throw new UsageError('reset keeps no reason. Leave out --why.');
      const { curate } = await import('../../dataset/write/curate.js');
      const { readSplitSettings, writeSplits } = await import('../../dataset/splits/splits.js');
      const { exclusively } = await import('../../dataset/files/staging.js');
      const dataset = await datasetOf(flags);
      // Two commands at once would each write the file without the other's decisions.
      const result = await exclusively(dataset.dir, signal, async () => {
        const settings = await readSplitSettings(dataset.dir);
        const changes = await curate(dataset, { action, ids, why: flags.why });
        return { changes, ...(await writeSplits(dataset, settings)) };
      });
      print(flags, result, describe);
    });
}
