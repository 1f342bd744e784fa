import { Command } from 'commander';
import type { RuntimeOptions } from '../../runtime/runtime.js';
import { type JsonFlag, runtimeOption } from '../arguments/flags.js';
import type { DoctorReport } from '../machine/doctor.js';
import { exitStatus } from '../terminal/exit-status.js';
import { columns } from '../terminal/layout.js';
import { type Paragraph, print } from '../terminal/print.js';

function describe({ ready, runtime, checks }: DoctorReport): Paragraph[] {
  return [
    columns(checks.map(({ status, name, detail }) => [status, name, detail])),
    ready
      ? `Ready. Repository code will run in the ${runtime} runtime.`
      : 'Not ready: fix what failed above.',
  ];
}

export function doctorCommand(signal: AbortSignal): Command {
  return new Command('doctor')
    .description('check that this machine has what featcarve needs')
    .addOption(runtimeOption())
    .action(async ({ json, runtime }: JsonFlag & RuntimeOptions) => {
      const { checkMachine } = await import('../machine/doctor.js');
      const report = await checkMachine({ runtime, signal });
      print({ json }, report, describe);
      if (!report.ready) process.exitCode = exitStatus.failed;
    });
}
