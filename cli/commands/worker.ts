import { Command } from 'commander';
import { type JsonFlag, queueOption, withRunFlags } from '../arguments/flags.js';
import { seconds, text, wholeNumber } from '../arguments/values.js';
import type { WorkerOptions } from '../machine/worker.js';
import { count } from '../terminal/layout.js';
import { print } from '../terminal/print.js';
import { withProgress } from '../terminal/progress.js';

export function workerCommand(signal: AbortSignal): Command {
  const command = new Command('worker')
    .description('take the jobs of extract --queue and eval --queue')
    .addOption(queueOption('the Redis server that holds the jobs').makeOptionMandatory())
    .option(
      '--dataset <dir>',
      'where the shared dataset is on this machine (default: where the sender has it)',
      text,
    )
    .option('--idle <seconds>', 'stop after having had no job for this long (default: never)', seconds)
    .option(
      '--lease <seconds>',
      'how long this worker may be silent before others take its jobs',
      wholeNumber(1),
      30,
    );

  return withRunFlags(command).action(async ({ json, ...flags }: JsonFlag & WorkerOptions) => {
    const { work } = await import('../machine/worker.js');
    const jobs = await withProgress(({ report }) => work({ ...flags, signal, onProgress: report }));
    print({ json }, { jobs }, () => [`Did ${count(jobs, 'job')}.`]);
  });
}
