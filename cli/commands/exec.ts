import { Command } from 'commander';
import { type DatasetFlags, datasetOption, type RunFlags, withRunFlags } from '../arguments/flags.js';
import { text } from '../arguments/values.js';
import { exitStatus } from '../terminal/exit-status.js';
import { duration } from '../terminal/layout.js';
import { printJson, tell } from '../terminal/print.js';
import { withProgress } from '../terminal/progress.js';

type Flags = DatasetFlags & RunFlags & { workspace: string };

export function execCommand(signal: AbortSignal): Command {
  const command = new Command('exec')
    .description("run a command on a copy of a workspace, in the task's environment")
    .usage('<id> --workspace <dir> [options] -- <command...>')
    .argument('<id>', "the task's id, or a unique prefix")
    .argument('<command...>', 'the program and its arguments; no shell reads them')
    .requiredOption('--workspace <dir>', 'a folder that checkout wrote', text)
    .addOption(datasetOption());

  return withRunFlags(command).action(async (id: string, argv: string[], { json, ...options }: Flags) => {
    const { exec } = await import('../../execution/exec.js');
    const result = await withProgress((display) => {
      const onOutput = (stream: 'stdout' | 'stderr', chunk: Buffer): void => {
        if (json) return;
        display.clear();
        process[stream].write(chunk);
      };
      return exec({ ...options, id, argv, signal, onOutput, onProgress: display.report });
    });

    if (json) printJson(result);
    if (result.status === 'timed-out') {
      tell(`error: The command was stopped after ${duration(result.seconds)}. Allow more with --timeout.`);
    }
    process.exitCode = result.status === 'exited' ? result.exitCode : exitStatus.failed;
  });
}
