import { join } from 'node:path';
import { Command } from 'commander';
import { type DatasetFlags, datasetOf, datasetOption } from '../arguments/flags.js';
import { shortPath } from '../terminal/invocation.js';
import { print } from '../terminal/print.js';
import { describeTask } from '../views/tasks.js';

export function showCommand(): Command {
  return new Command('show')
    .description('explain a task: what was removed and why, its tests and its gates')
    .argument('<id>', "the task's id, or a unique prefix")
    .addOption(datasetOption())
    .action(async (id: string, flags: DatasetFlags) => {
      const { TASKS } = await import('../../dataset/schema/layout.js');
      const dataset = await datasetOf(flags);
      const task = await dataset.task(id);
      const summaries = await dataset.summaries({ ids: [task.id] });
      const { decision = null, calibration = null, superseded_by = null } = summaries[0] ?? {};
      const shown = { ...task, ...(calibration && { calibration }), ...(superseded_by && { superseded_by }) };
      print(flags, shown, () => [
        ...describeTask(task, { decision, calibration, superseded_by }),
        `Its statement, patches and logs are in ${shortPath(join(dataset.dir, TASKS, task.id))}`,
      ]);
    });
}
