import { join } from 'node:path';
import { type Task, type TaskFiles, taskSchema } from '../../dataset/schema/task.js';
import { createDataset } from '../../dataset/write/writer.js';
import { newFolder } from './cli.js';
import { repo, repositoryFiles, taskFiles } from './stored-task.js';

/** A task of the repository `acme/<name>`, from an id such as `acme__shapes.aaaaaaaa.area.00000000.lv1`. */
export function madeUpTask(
  id: string,
  fields: Partial<Task> = {},
  files: Partial<TaskFiles> = {},
): TaskFiles {
  const [slug = '', commit = '', ...rest] = id.split('.');
  const plain = taskFiles(id, files);
  const task = {
    ...plain.task,
    feature_key: [slug, ...rest].join('.'),
    repo: { ...repo, name: slug.replace('__', '/'), commit: commit.repeat(5), dir: `${slug}.${commit}` },
    ...fields,
  };
  return { ...plain, task: taskSchema.parse(task) };
}

export function idOf(feature: string, repository = 'shapes', commit = 'aaaaaaaa'): string {
  return `acme__${repository}.${commit}.${feature}.00000000.lv1`;
}

/** Writes the tasks and their repositories, and gives the dataset's folder. */
export async function madeUpDataset(
  tasks: readonly TaskFiles[],
  dir = join(newFolder(), 'data set'),
): Promise<string> {
  const dataset = await createDataset(dir);
  for (const own of new Map(tasks.map(({ task }) => [task.repo.dir, task.repo])).values()) {
    await dataset.writeRepository(own, repositoryFiles({}));
  }
  for (const files of tasks) await dataset.writeTask(files);
  return dir;
}
