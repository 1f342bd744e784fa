import PQueue from 'p-queue';
import { groupBy } from '../../base/collections.js';
import { type TaskTrees, taskTrees } from '../../dataset/files/task-trees.js';
import { compress } from '../../dataset/files/tree-archive.js';
import { seenBy } from '../../dataset/files/variant-project.js';
import type { Dataset } from '../../dataset/read/dataset.js';
import type { RepositoryFiles } from '../../dataset/schema/repository.js';
import type { Task, TaskFiles } from '../../dataset/schema/task.js';
import type { Tree, TreeFile } from '../../tree/tree.js';

/** So many tasks are in memory at once, and share an archive. */
const BATCH = 50;
/** Unpacking a task is mostly waiting for git. */
const AT_ONCE = 4;

export interface PackedTask {
  /** As the task sees it. */
  repository: RepositoryFiles;
  files: TaskFiles;
  trees: TaskTrees;
  /** What `/testbed` holds: the workspace and the generated files. */
  testbed: Tree;
  /** The testbed, as two archives that do not overlap. */
  archives: Tree;
}

/**
 * Most files are the same in all of a repository's workspaces, so they are packed once. Each of them is in every
 * task's own workspace, so that archive cannot hold a solution.
 */
export async function* packWorkspaces(
  dataset: Dataset,
  repository: RepositoryFiles,
  tasks: readonly Task[],
  signal: AbortSignal | undefined,
): AsyncGenerator<PackedTask> {
  // The id starts with the project's name, which is another for a variant.
  for (const alike of groupBy(tasks, ({ id, level }) => `${id.split('.', 1)} ${level}`).values()) {
    for (let at = 0; at < alike.length; at += BATCH) {
      const batch = await new PQueue({ concurrency: AT_ONCE }).addAll(
        alike.slice(at, at + BATCH).map((task) => async () => {
          signal?.throwIfAborted();
          return unpack(repository, await dataset.taskFiles(task));
        }),
      );
      const common = batch.map(({ testbed }) => testbed).reduce(intersect);
      const commonArchive = await archiveOf(common);
      for (const each of batch) {
        signal?.throwIfAborted();
        const own = await archiveOf(new Map([...each.testbed].filter(([path]) => !common.has(path))));
        const archives = new Map([
          ['common.tar.gz', commonArchive],
          ['workspace.tar.gz', own],
        ]);
        yield { ...each, archives };
      }
    }
  }
}

async function unpack(original: RepositoryFiles, files: TaskFiles): Promise<Omit<PackedTask, 'archives'>> {
  const repository = await seenBy(original, files);
  const trees = await taskTrees(repository, files);
  const generated = [...repository.environment.generated].filter(
    ([path]) => files.task.level === 1 && !trees.solved.has(path),
  );
  return { repository, files, trees, testbed: new Map([...generated, ...trees.workspace]) };
}

function intersect(a: Tree, b: Tree): Tree {
  const isInBoth = ([path, file]: [string, TreeFile]): boolean => {
    const other = b.get(path);
    return other === file || (other?.mode === file.mode && other.bytes.equals(file.bytes));
  };
  return new Map([...a].filter(isInBoth));
}

async function archiveOf(tree: Tree): Promise<TreeFile> {
  return { bytes: await compress(tree), mode: 'file' };
}
