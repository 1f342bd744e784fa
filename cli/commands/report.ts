import { Command } from 'commander';
import { join as joinWords } from 'shlex';
import { datasetOf, type TaskFlags, taskFilter, withTaskFlags } from '../arguments/flags.js';
import { datasetOfFlagsOrRuns } from '../arguments/run-dataset.js';
import { text, texts } from '../arguments/values.js';
import { commandLine, datasetFlag, shortPath } from '../terminal/invocation.js';
import { count } from '../terminal/layout.js';
import { print, tell } from '../terminal/print.js';

type Flags = TaskFlags & { run?: string[]; out?: string };

export function reportCommand(signal: AbortSignal): Command {
  const command = new Command('report')
    .description('write one HTML file for reading and curating tasks')
    .option('--run <dir...>', 'graded runs to show and compare; their dataset is then the default', texts)
    .option('--out <file>', 'the file to write (default: report.html in the dataset)', text);

  return withTaskFlags(command).action(async (flags: Flags) => {
    const { openRun } = await import('../../evaluation/run/open.js');
    const { writeReport } = await import('../../report/report.js');
    const runs = await Promise.all((flags.run ?? []).map(openRun));
    const { dir, warnings } = await datasetOfFlagsOrRuns(command, runs);
    for (const warning of warnings) tell(`warning: ${warning}`);
    const dataset = await datasetOf({ dataset: dir });
    const result = await writeReport(dataset, {
      out: flags.out,
      filter: taskFilter(flags),
      runs,
      command: { start: commandLine('curate'), end: joinWords(datasetFlag(dataset.dir)) },
      signal,
    });
    print(flags, result, ({ file, tasks, bytes }) => [
      `Wrote a report of ${count(tasks, 'task')} (${(bytes / 1e6).toFixed(1)} MB). Open it in a browser:\n${shortPath(file)}`,
    ]);
  });
}
