import { Command, InvalidArgumentError, Option } from 'commander';
import { lookUp } from '../../base/collections.js';
import type { Dataset } from '../../dataset/read/dataset.js';
import {
  DECISION_STATUSES,
  matches,
  SORT_KEYS,
  STRATA,
  sortBy,
  type TaskQuery,
} from '../../dataset/read/query.js';
import { datasetOf, type TaskFlags, taskFilter, withTaskFlags } from '../arguments/flags.js';
import { day, texts, wholeNumber } from '../arguments/values.js';
import { count } from '../terminal/layout.js';
import { print, printJson, tell } from '../terminal/print.js';
import { describeCandidates, describeTasks } from '../views/listing.js';
import { describeOrphans } from '../views/splits.js';

type Flags = TaskFlags & TaskQuery & { sort: keyof typeof SORT_KEYS; reverse?: true; candidates?: true };

function score(value: string): number {
  if (/^\d*\.?\d+$/.test(value) && Number(value) <= 1) return Number(value);
  throw new InvalidArgumentError('Give a number from 0 to 1.');
}

async function listTasks(dataset: Dataset, flags: Flags): Promise<void> {
  const { readCuration } = await import('../../dataset/curation/curation.js');
  const { findOrphans } = await import('../../dataset/curation/decisions.js');
  const curation = await readCuration(dataset.dir);
  const filter = taskFilter(flags);

  const all = await dataset.summaries(filter);
  const matching = all.filter((task) => matches(task, flags));
  const tasks = sortBy(matching, SORT_KEYS[flags.sort], flags.reverse ?? false);
  if (flags.json) {
    // Only JSON shows whole tasks, and holding thousands of them is slow.
    const records = new Map((await dataset.tasks(filter)).map((task) => [task.id, task]));
    const whole = tasks.map(({ id, decision, calibration, superseded_by }) => ({
      ...lookUp(records, id),
      ...{ decision, calibration, superseded_by },
    }));
    printJson({ tasks: whole });
  } else
    print(flags, tasks, (shown) =>
      describeTasks(shown, flags.since !== undefined || flags.sort === 'written'),
    );

  const undated = flags.since ? all.filter(({ written }) => !written).length : 0;
  if (undated > 0) tell(`--since leaves out ${count(undated, 'task')} with no dates.`);

  const isWhole = Object.values(filter).every((value) => value === undefined);
  const warning = isWhole && describeOrphans(findOrphans(curation, all));
  if (warning) tell(warning);
}

export function listCommand(): Command {
  const command = withTaskFlags(new Command('list').description("list a dataset's tasks"))
    .option('--min-lines <n>', 'only tasks whose solution has this many lines or more', wholeNumber(0))
    .option('--max-lines <n>', 'or this many or fewer', wholeNumber(0))
    .option('--min-strength <score>', 'only tasks whose tests kill this share of mutants or more', score)
    .option('--max-strength <score>', 'or this share or less', score)
    .option('--since <date>', 'only tasks of which most lines were written on or after this day', day)
    .addOption(new Option('--stratum <stratum...>', 'only tasks of these strata').choices(STRATA))
    .option('--flag <flag...>', 'only tasks with one of these flags, or "any", or "none"', texts)
    .addOption(
      new Option('--decision <decision>', 'only tasks with this decision').choices(DECISION_STATUSES),
    )
    .addOption(new Option('--sort <key>', 'the order, rising').choices(Object.keys(SORT_KEYS)).default('id'))
    .option('--reverse', 'falling order');
  const aboutTasks = command.options
    .map((option) => option.attributeName())
    .filter((name) => name !== 'dataset');

  return command
    .addOption(
      new Option('--candidates', 'list every candidate, and why it was refused').conflicts(aboutTasks),
    )
    .action(async (flags: Flags) => {
      const dataset = await datasetOf(flags);
      if (flags.candidates) print(flags, { candidates: await dataset.candidates() }, describeCandidates);
      else await listTasks(dataset, flags);
    });
}
