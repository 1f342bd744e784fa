import { Command, Option } from 'commander';
import { UsageError } from '../../base/errors.js';
import { type DatasetFlags, datasetOf } from '../arguments/flags.js';
import { text } from '../arguments/values.js';
import { exitStatus } from '../terminal/exit-status.js';
import { print, tell } from '../terminal/print.js';
import { withProgress } from '../terminal/progress.js';
import { describeRefusal, describeReset, describeRevision, summariseStatement } from '../views/revision.js';
import { hasWriter, reviseByWriter, type WriterFlags, withWriterFlags } from './revise-writer.js';

type Flags = WriterFlags & { from?: string; reset?: true };

async function reviseFrom(
  id: string,
  from: string,
  { json, ...flags }: Flags,
  signal: AbortSignal,
): Promise<void> {
  const { reviseFromFile } = await import('../../pipeline/revise/curator.js');
  const outcome = await withProgress(({ report }) =>
    reviseFromFile({ ...flags, id, from, signal, onProgress: report }),
  );
  const problems = outcome.status === 'refused' ? outcome.problems : [];
  if (outcome.status === 'refused') {
    tell(describeRefusal(from, problems));
    process.exitCode = exitStatus.failed;
  }
  print({ json }, { status: outcome.status, ...summariseStatement(outcome.task), problems }, () =>
    describeRevision(outcome),
  );
}

async function reset(id: string, flags: Flags, signal: AbortSignal): Promise<void> {
  const { resetStatement } = await import('../../dataset/write/reset-statement.js');
  const result = await resetStatement(flags.dataset, id, signal);
  const { task, ...rest } = result;
  const status = result.reset.length > 0 ? 'reset' : 'unchanged';
  print(flags, { status, ...summariseStatement(task), ...rest }, () => describeReset(result));
  await warnIfAccepted(flags, result.reset);
}

/** For tasks whose statement changed into one that the curator may not have read. The decision stays theirs. */
async function warnIfAccepted(flags: DatasetFlags, ids: readonly string[]): Promise<void> {
  if (ids.length === 0) return;
  for (const { id, decision } of await (await datasetOf(flags)).summaries({ ids }))
    if (decision?.decision === 'accept')
      tell(
        `warning: ${id} was accepted with another statement. Read it again, or run "featcarve curate reset" on it.`,
      );
}

export function reviseCommand(signal: AbortSignal): Command {
  const command = new Command('revise')
    .description("replace a task's statement, if the new one passes the gates")
    .argument('[id]', "the task's id, or a unique prefix")
    .addOption(new Option('--from <file>', 'a file that draft wrote, with your edits').argParser(text))
    .addOption(new Option('--reset', 'go back to the generated statement').conflicts('from'));

  return withWriterFlags(command, ['from', 'reset']).action(async (id: string | undefined, flags: Flags) => {
    if (hasWriter(flags)) return warnIfAccepted(flags, await reviseByWriter(id, flags, signal));
    if (flags.from === undefined && !flags.reset)
      throw new UsageError('Say what to do: --from FILE, --reset, --model NAME or --agent NAME.');
    if (id === undefined) throw new UsageError("--from and --reset need a task's id.");
    await (flags.from === undefined ? reset(id, flags, signal) : reviseFrom(id, flags.from, flags, signal));
  });
}
