import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Task } from '../../dataset/schema/task.js';
import { LANGUAGES } from '../../extractors/registry.js';
import type { RunFlags } from '../arguments/flags.js';
import { commandLine, datasetFlag, shortPath } from '../terminal/invocation.js';
import { section } from '../terminal/layout.js';

/** Later commands find the cached environment only if they choose it the same way. */
function environmentFlags({ runtime, baseImage, python }: RunFlags): string[] {
  const flags = { '--runtime': runtime, '--base-image': baseImage, '--python': python };
  return Object.entries(flags).flatMap(([flag, value]) => (value === undefined ? [] : [flag, value]));
}

/** Outside the current folder, which may well be the repository that tasks are taken from. */
function unusedFolder(): string {
  for (let number = 1; ; number++) {
    const folder = join(tmpdir(), `workspace-${number}`);
    if (!existsSync(folder)) return folder;
  }
}

export function runTestsCommand(
  dataset: string,
  task: Task,
  workspace: string,
  flags: RunFlags = {},
): string {
  const options = ['--workspace', shortPath(workspace), ...datasetFlag(dataset), ...environmentFlags(flags)];
  return commandLine('exec', task.id, ...options, '--', ...LANGUAGES[task.language].conventions.testCommand);
}

/** Commands that can be pasted as they are, one after the other. */
export function nextSteps(dataset: string, task: Task | undefined, flags: RunFlags): string {
  const from = datasetFlag(dataset);
  const list = commandLine('list', '--candidates', ...from);
  const candidates = section('See every candidate and its verdict:', list);
  if (!task) return candidates;
  const workspace = unusedFolder();
  return [
    section('Read a task and its evidence:', commandLine('show', task.id, ...from)),
    section('Write the workspace that an agent gets:', commandLine('checkout', task.id, workspace, ...from)),
    section('Run its visible tests:', runTestsCommand(dataset, task, workspace, flags)),
    candidates,
  ].join('\n');
}
