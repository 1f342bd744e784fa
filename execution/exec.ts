import { stat } from 'node:fs/promises';
import { UsageError } from '../base/errors.js';
import { openDataset } from '../dataset/read/dataset.js';
import type { Command, CommandResult } from '../runtime/runtime.js';
import { readTree } from '../tree/disk.js';
import { withContext } from './context.js';
import type { RunOptions } from './options.js';
import { reopen } from './reopen.js';

export interface ExecOptions extends RunOptions, Pick<Command, 'argv' | 'onOutput'> {
  dataset: string;
  id: string;
  workspace: string;
}

/** Runs a command in a task's environment. It works on a copy, so the folder is never changed. */
export async function exec(options: ExecOptions): Promise<CommandResult> {
  const { argv, onOutput, timeout } = options;
  const dataset = await openDataset(options.dataset);
  const task = await dataset.task(options.id);
  if (!(await stat(options.workspace).catch(() => undefined))?.isDirectory()) {
    throw new UsageError(`There is no folder ${options.workspace}. "featcarve checkout" writes a workspace.`);
  }
  const workspace = await readTree(options.workspace);
  return withContext(options, async (context) => {
    const { project } = await reopen(context, dataset, task);
    const timeoutMs = timeout === undefined ? undefined : timeout * 1000;
    return project.exec(workspace, { argv, onOutput, timeoutMs });
  });
}
