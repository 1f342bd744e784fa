import { Command, Option } from 'commander';
import { groupBy } from '../../collections.js';
import type { StoredCandidate } from '../../dataset/dataset.js';
import type { Task } from '../../dataset/task.js';
import { type DatasetFlags, datasetOption, type FilterFlags, levelOption, taskIdOption } from '../flags.js';
import { count, section, table } from '../terminal/layout.js';
import { type Block, print } from '../terminal/print.js';
import { taskTable } from '../views/tasks.js';

type Flags = DatasetFlags & FilterFlags & { candidates?: true };

function describeTasks({ tasks }: { tasks: Task[] }): Block[] {
  return [taskTable(tasks), `${count(tasks.length, 'task')}.`];
}

function describeCandidates({ candidates }: { candidates: StoredCandidate[] }): Block[] {
  const byRepository = [...groupBy(candidates, ({ repo }) => repo.dir)].map(([dir, group]) => {
    const rows = group.map(({ feature, lines, tests, verdict, task, reason, detail }) => [
      ...[feature, lines, tests, verdict],
      task ?? [reason, detail].filter(Boolean).join(': '),
    ]);
    return section(dir, table(['Feature', 'Lines', 'Tests', 'Verdict', 'Task or reason'], rows));
  });
  return [...byRepository, `${count(candidates.length, 'candidate')}.`];
}

export function listCommand(): Command {
  return new Command('list')
    .description("list a dataset's tasks")
    .addOption(datasetOption())
    .addOption(taskIdOption())
    .addOption(levelOption())
    .addOption(
      new Option('--candidates', 'list every candidate, and why it was refused').conflicts([
        'taskId',
        'level',
      ]),
    )
    .action(async (flags: Flags) => {
      const { openDataset } = await import('../../dataset/dataset.js');
      const dataset = await openDataset(flags.dataset);
      if (flags.candidates) print(flags, { candidates: await dataset.candidates() }, describeCandidates);
      else
        print(
          flags,
          { tasks: await dataset.tasks({ ids: flags.taskId, level: flags.level }) },
          describeTasks,
        );
    });
}
