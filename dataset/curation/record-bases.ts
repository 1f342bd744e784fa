import { join } from 'node:path';
import { basisOf } from '../files/basis.js';
import { readRepositoryFiles } from '../files/repository-folder.js';
import { unlessDamaged } from '../files/stored-file.js';
import { readTask, readTaskFiles } from '../files/task-folder.js';
import { taskTrees } from '../files/task-trees.js';
import { REPOSITORIES, TASKS } from '../schema/layout.js';
import type { RepositoryFiles } from '../schema/repository.js';
import type { Task } from '../schema/task.js';
import { addBases } from './bases.js';
import { readCuration } from './curation.js';
import { featureKey } from './decisions.js';

/** Stores the bases of those tasks whose features have been accepted. A damaged task gets none. */
export async function recordBases(root: string, ids: readonly string[]): Promise<void> {
  const { tasks: decided, bases } = await readCuration(root);
  const accepted = [...decided].flatMap(([id, { decision }]) => (decision === 'accept' ? id : []));
  const features = new Set(accepted.map(featureKey));
  const wanted = ids.filter((id) => features.has(featureKey(id)));

  // Ids come sorted, so one repository's source at a time is enough.
  let open: { dir: string; files: RepositoryFiles } | undefined;
  async function basisOfStored(task: Task): Promise<string> {
    const { dir } = task.repo;
    if (open?.dir !== dir) open = { dir, files: await readRepositoryFiles(join(root, REPOSITORIES, dir)) };
    const files = await readTaskFiles(join(root, TASKS, task.id), task);
    return basisOf(task, await taskTrees(open.files, files));
  }

  const added = new Map<string, { digest: string; basis: string }>();
  for (const id of wanted) {
    const task = await unlessDamaged(readTask(join(root, TASKS, id)));
    if (!task || bases.get(id)?.digest === task.digest) continue;
    const basis = await unlessDamaged(basisOfStored(task));
    if (basis) added.set(id, { digest: task.digest, basis });
  }
  await addBases(root, added);
}
