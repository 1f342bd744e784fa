import { Command } from 'commander';
import type { VerifyResult } from '../../execution/options.js';
import { type RunFlags, type TaskFlags, withRunFlags, withTaskFlags } from '../arguments/flags.js';
import { exitStatus } from '../terminal/exit-status.js';
import { count, section, table } from '../terminal/layout.js';
import { type Paragraph, print } from '../terminal/print.js';
import { withProgress } from '../terminal/progress.js';
import { gateTable } from '../views/tasks.js';

type Flags = TaskFlags & RunFlags;

function describe({ tasks }: VerifyResult): Paragraph[] {
  const unsound = tasks.filter(({ status }) => status !== 'passed');
  const verdicts = tasks.map(({ id, status }) => [id, status]);
  const spared = tasks.filter(
    ({ status, gates }) => status === 'passed' && gates.black_box?.status === 'not-run',
  );
  return [
    table(['Task', 'Verdict'], verdicts),
    ...unsound.map(({ id, gates, error }) =>
      section(id, [error, gateTable(gates)].filter(Boolean).join('\n')),
    ),
    `${tasks.length - unsound.length} of ${count(tasks.length, 'task')} passed.`,
    ...(spared.length > 0
      ? [`The gate black_box was not run on ${count(spared.length, 'task')}, stored before it existed.`]
      : []),
  ];
}

export function verifyCommand(signal: AbortSignal): Command {
  const command = new Command('verify').description('run the gates again on stored tasks');

  return withRunFlags(withTaskFlags(command)).action(async ({ json, taskId: ids, ...options }: Flags) => {
    const { verify } = await import('../../pipeline/verify-stored.js');
    const result = await withProgress(({ report }) =>
      verify({ ...options, ids, signal, onProgress: report }),
    );
    print({ json }, result, describe);
    if (result.tasks.some(({ status }) => status !== 'passed')) process.exitCode = exitStatus.failed;
  });
}
