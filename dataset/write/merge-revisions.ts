import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fingerprint } from '../../base/fingerprint.js';
import { readRevisions } from '../files/revision-file.js';
import { unlessDamaged } from '../files/stored-file.js';
import { readTask, readTaskFiles } from '../files/task-folder.js';
import type { Dataset } from '../read/dataset.js';
import { TASK_FILES, TASKS } from '../schema/layout.js';
import { withoutRevision } from '../schema/revision.js';
import type { TaskFiles } from '../schema/task.js';
import type { DatasetWriter } from './writer.js';

/** By a name for each revision, what two datasets must agree on. */
export async function revisionForms({ dir }: Dataset): Promise<[name: string, form: string][]> {
  return (await readRevisions(dir)).map(({ feature_key, basis, specs }) => [
    `${feature_key} (${basis})`,
    fingerprint(specs),
  ]);
}

export async function copyRevisions(source: Dataset, target: DatasetWriter): Promise<void> {
  for (const revision of await readRevisions(source.dir)) await target.writeRevision(revision);
}

/** The target's revised form of a task, if it has one. */
export async function heldRevised({ dir }: Dataset, { task }: TaskFiles): Promise<TaskFiles | undefined> {
  const folder = join(dir, TASKS, task.id);
  if (!existsSync(join(folder, TASK_FILES.generated))) return undefined;
  return unlessDamaged(readTask(folder).then((held) => readTaskFiles(folder, held)));
}

/** A task that was never revised does not displace a revision of the very same task. */
export function preferRevised(incoming: TaskFiles, held: TaskFiles | undefined): TaskFiles {
  const isSameTask = held && withoutRevision(held).task.digest === incoming.task.digest;
  return isSameTask ? held : incoming;
}
