import { Command } from 'commander';
import { quote } from 'shlex';
import {
  type DatasetFlags,
  DEFAULT_DATASET,
  datasetOption,
  type FilterFlags,
  taskFilter,
  withFilterFlags,
} from '../arguments/flags.js';
import { text, texts } from '../arguments/values.js';
import { commandLine, shortPath } from '../terminal/invocation.js';
import { count } from '../terminal/layout.js';
import { print } from '../terminal/print.js';

type Flags = DatasetFlags & FilterFlags & { run?: string[]; out?: string };

export function reportCommand(signal: AbortSignal): Command {
  const command = new Command('report')
    .description('write one HTML file for reading and curating tasks')
    .addOption(datasetOption())
    .option('--run <dir...>', 'graded runs to show and compare', texts)
    .option('--out <file>', 'the file to write (default: report.html in the dataset)', text);

  return withFilterFlags(command).action(async (flags: Flags) => {
    const { openDataset } = await import('../../dataset/read/dataset.js');
    const { openRun } = await import('../../evaluation/run/open.js');
    const { writeReport } = await import('../../report/report.js');
    const dataset = await openDataset(flags.dataset);
    const folder = shortPath(dataset.dir);
    const result = await writeReport(dataset, {
      out: flags.out,
      filter: taskFilter(flags),
      runs: await Promise.all((flags.run ?? []).map(openRun)),
      command: {
        start: commandLine('curate'),
        end: folder === DEFAULT_DATASET ? '' : `--dataset ${quote(folder)}`,
      },
      signal,
    });
    print(flags, result, ({ file, tasks, bytes }) => [
      `Wrote a report of ${count(tasks, 'task')} (${(bytes / 1e6).toFixed(1)} MB). Open it in a browser:\n${shortPath(file)}`,
    ]);
  });
}
