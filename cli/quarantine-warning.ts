import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Command } from 'commander';
import { isExpected } from '../base/errors.js';
import { section } from './terminal/layout.js';
import { tell } from './terminal/print.js';

/** Those whose results a quarantine changes. */
const COMMANDS = ['list', 'show', 'curate', 'splits', 'report', 'export', 'verify', 'infer', 'eval', 'serve'];

/** A misspelt entry would otherwise leave a flaky test graded, without a word. */
export async function warnOfIdleQuarantines(command: Command): Promise<void> {
  const { dataset: dir } = command.optsWithGlobals<{ dataset?: string }>();
  if (!COMMANDS.includes(command.name()) && !COMMANDS.includes(command.parent?.name() ?? '')) return;
  const { CURATION } = await import('../dataset/schema/layout.js');
  if (dir === undefined || !existsSync(join(dir, CURATION))) return;
  const { readCuration } = await import('../dataset/curation/curation.js');
  const { findIdleQuarantines } = await import('../dataset/curation/quarantine.js');
  const { openStoredDataset } = await import('../dataset/read/dataset.js');
  try {
    const idle = await findIdleQuarantines(
      await readCuration(dir),
      (await openStoredDataset(dir)).eachTask(),
    );
    const heading = `warning: ${CURATION} quarantines these, which match no test of any task. Check their spelling:`;
    if (idle.length > 0)
      tell(section(heading, idle.map(({ repository, test }) => `${repository}: ${test}`).join('\n')));
  } catch (error) {
    // A damaged file is reported by the command that needs it.
    if (!isExpected(error)) throw error;
  }
}
