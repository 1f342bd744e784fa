import { join } from 'node:path';
import { mayBeVariant, repositorySlug, variantCommit } from '../schema/identity.js';
import { REPOSITORIES, type StoredRepository, TASKS } from '../schema/layout.js';
import type { Task } from '../schema/task.js';
import { readRepositoryRecord } from './repository-folder.js';
import { listFolder, unlessDamaged } from './stored-file.js';
import { readTask } from './task-folder.js';

// What a dataset holds of one repository. Folders are picked by name, or a batch would read every task many times.

/** The stored commits of every subdir, in the order in which they were extracted. */
export async function storedCommits(
  root: string,
  { name, url }: Pick<Task['repo'], 'name' | 'url'>,
): Promise<StoredRepository[]> {
  const dirs = await startingWith(join(root, REPOSITORIES), `${repositorySlug(name)}.`);
  const records = await Promise.all(dirs.map((dir) => readRepositoryRecord(join(root, REPOSITORIES, dir))));
  return records.filter((record) => record.url === url).sort((a, b) => a.sequence - b.sequence);
}

/** The tasks of one folder under `repos/`, as they are stored, except the ids in `known`. */
export async function storedTasks(
  root: string,
  { name, commit, dir }: Pick<Task['repo'], 'name' | 'commit' | 'dir'>,
  known: ReadonlySet<string> = new Set(),
): Promise<Task[]> {
  const tasks: Task[] = [];
  const [start, ofVariants] = [
    `${repositorySlug(name)}.${commit.slice(0, 8)}.`,
    variantCommit({ name, commit }),
  ];
  for (const id of await listFolder(join(root, TASKS), 'folders'))
    if ((id.startsWith(start) || id.split('.', 2)[1] === ofVariants) && !known.has(id))
      tasks.push(await readTask(join(root, TASKS, id)));
  return tasks.filter(({ repo }) => repo.dir === dir);
}

/** What a stored task is a variant of. It reads no original, and leaves damage to the commands that need the task. */
export async function storedVariant(root: string, id: string): Promise<Task['variant']> {
  return mayBeVariant(id) ? (await unlessDamaged(readTask(join(root, TASKS, id))))?.variant : undefined;
}

async function startingWith(folder: string, start: string): Promise<string[]> {
  return (await listFolder(folder, 'folders')).filter((name) => name.startsWith(start));
}
