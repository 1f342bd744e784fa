import { Command, InvalidArgumentError, Option } from 'commander';
import { lookUp } from '../../collections.js';
import type { Dataset } from '../../dataset/dataset.js';
import { matches, SORT_KEYS, STANDINGS, STRATA, sortBy, type TaskQuery } from '../../dataset/query.js';
import { type DatasetFlags, datasetOption, type FilterFlags, taskFilter, withFilterFlags } from '../flags.js';
import { print, printJson, tell } from '../terminal/print.js';
import { texts, wholeNumber } from '../values.js';
import { describeCandidates, describeTasks } from '../views/listing.js';
import { describeOrphans } from '../views/splits.js';

type Flags = DatasetFlags &
  FilterFlags &
  TaskQuery & { sort: keyof typeof SORT_KEYS; reverse?: true; candidates?: true };

function score(value: string): number {
  if (/^\d*\.?\d+$/.test(value) && Number(value) <= 1) return Number(value);
  throw new InvalidArgumentError('Give a number from 0 to 1.');
}

async function listTasks(dataset: Dataset, flags: Flags): Promise<void> {
  const filter = taskFilter(flags);
  const all = await dataset.summaries(filter);
  const matching = all.filter((task) => matches(task, flags));
  const tasks = sortBy(matching, SORT_KEYS[flags.sort], flags.reverse ?? false);
  if (flags.json) {
    // With no ids the filter would mean every task.
    const records = tasks.length === 0 ? [] : await dataset.tasks({ ids: tasks.map(({ id }) => id) });
    const byId = new Map(records.map((task) => [task.id, task]));
    printJson({ tasks: tasks.map(({ id, decision }) => ({ ...lookUp(byId, id), decision })) });
  } else print(flags, tasks, describeTasks);

  if (Object.values(filter).some((value) => value !== undefined)) return;
  const { readCuration } = await import('../../dataset/curation/curation.js');
  const { findOrphans } = await import('../../dataset/curation/decisions.js');
  const warning = describeOrphans(findOrphans(await readCuration(dataset.dir), all));
  if (warning) tell(warning);
}

export function listCommand(): Command {
  const command = withFilterFlags(new Command('list').description("list a dataset's tasks"))
    .option('--min-lines <n>', 'only tasks whose solution has this many lines or more', wholeNumber(0))
    .option('--max-lines <n>', 'or this many or fewer', wholeNumber(0))
    .option('--min-strength <score>', 'only tasks whose tests kill this share of mutants or more', score)
    .option('--max-strength <score>', 'or this share or less', score)
    .addOption(new Option('--stratum <stratum...>', 'only tasks of these strata').choices(STRATA))
    .option('--flag <flag...>', 'only tasks with one of these flags, or "any", or "none"', texts)
    .addOption(new Option('--decision <decision>', 'only tasks with this decision').choices(STANDINGS))
    .addOption(new Option('--sort <key>', 'the order, rising').choices(Object.keys(SORT_KEYS)).default('id'))
    .option('--reverse', 'falling order');
  const aboutTasks = command.options.map((option) => option.attributeName());

  return command
    .addOption(new Option('--candidates', 'list every candidate, and why it was refused').conflicts(aboutTasks))
    .addOption(datasetOption())
    .action(async (flags: Flags) => {
      const { openDataset } = await import('../../dataset/dataset.js');
      const dataset = await openDataset(flags.dataset);
      if (flags.candidates) print(flags, { candidates: await dataset.candidates() }, describeCandidates);
      else await listTasks(dataset, flags);
    });
}
