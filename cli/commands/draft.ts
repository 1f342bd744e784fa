import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { Command } from 'commander';
import { UsageError } from '../../base/errors.js';
import { type DatasetFlags, datasetOption } from '../arguments/flags.js';
import { text } from '../arguments/values.js';
import { commandLine, datasetFlag, shortPath } from '../terminal/invocation.js';
import { print } from '../terminal/print.js';

type Flags = DatasetFlags & { out: string; force?: true; kept?: true };

/** A file that is there already may hold edits that were never stored. */
async function save(draft: string, { out, force }: Flags): Promise<void> {
  try {
    await mkdir(dirname(out), { recursive: true });
    const held = await readFile(out, 'utf8').catch(() => '');
    if (held && held !== draft && !force)
      throw new UsageError(`${out} exists, and may hold your edits. Choose another file, or pass --force.`);
    await writeFile(out, draft);
  } catch (error) {
    if (error instanceof UsageError) throw error;
    const { code } = error as NodeJS.ErrnoException;
    throw new UsageError(`Cannot write ${out} (${code}). Give --out a file that you may write.`);
  }
}

export function draftCommand(): Command {
  return new Command('draft')
    .description("write a task's statement as one Markdown file to edit")
    .argument('<id>', "the task's id, or a unique prefix")
    .requiredOption('--out <file>', 'the file to write', text)
    .addOption(datasetOption())
    .option('--kept', 'start from a revision that is kept but not applied, since the feature changed')
    .option('--force', 'replace the file if it exists')
    .action(async (id: string, flags: Flags) => {
      const { draftOf } = await import('../../pipeline/revise/curator.js');
      const { task, text: draft } = await draftOf({ ...flags, id });
      await save(draft, flags);
      print(flags, { id: task.id, file: resolve(flags.out) }, ({ file }) => [
        `Edit ${shortPath(file)}, and then check and store it:`,
        `  ${commandLine('revise', task.id, '--from', shortPath(file), ...datasetFlag(flags.dataset))}`,
      ]);
    });
}
