import { join } from 'node:path';
import { basisOf } from '../../dataset/files/basis.js';
import { readRepositoryFiles } from '../../dataset/files/repository-folder.js';
import { readRevisions } from '../../dataset/files/revision-file.js';
import { taskTrees } from '../../dataset/files/task-trees.js';
import { featureName } from '../../dataset/schema/identity.js';
import { REPOSITORIES } from '../../dataset/schema/layout.js';
import type { RepositoryFiles } from '../../dataset/schema/repository.js';
import type { StoredRevision } from '../../dataset/schema/revision.js';
import type { TaskFiles } from '../../dataset/schema/task.js';
import type { Project } from '../../extractors/seam/project.js';
import { applyRevision } from './apply.js';
import { openTextGates } from './text-gates.js';

/** Freshly extracted tasks of one repository. */
export interface FreshTasks extends Pick<RepositoryFiles, 'source'> {
  project: Project;
  tasks: readonly TaskFiles[];
}

/** Gives each task the revision that the dataset keeps for it, and says which ones it could not apply. */
export async function carryRevisions(
  root: string,
  { source, project, tasks }: FreshTasks,
): Promise<{ tasks: TaskFiles[]; warnings: string[] }> {
  const keys = new Set(tasks.map(({ task }) => task.feature_key));
  const warnings: string[] = [];

  async function carry(files: TaskFiles): Promise<TaskFiles> {
    const { id, feature_key, level } = files.task;
    // Under another key, it is this feature with other helpers, unless another task has that key.
    const kept = await readRevisions(
      root,
      (key) => key === feature_key || (featureName(key) === featureName(id) && !keys.has(key)),
    );
    if (kept.length === 0) return files;
    const keep = (why: string): TaskFiles => {
      warnings.push(
        `The revised statement of ${id} is kept but not applied: ${why}. "featcarve draft --kept" writes it out.`,
      );
      return files;
    };
    const trees = await taskTrees({ source }, files);
    const basis = basisOf(files.task, trees);
    const revision = kept.find((each) => each.feature_key === feature_key && each.basis === basis);
    if (!revision) return keep("the feature's code or its hidden tests have changed");

    const gates = await openTextGates((level === 2 && project.standalone?.()) || project, files, trees);
    const verdicts = gates.judge(revision.specs);
    const [name, failed] = Object.entries(verdicts).find(([, { status }]) => status !== 'passed') ?? [];
    if (failed) return keep(`the gate ${name} now refuses it (${failed.summary})`);
    return applyRevision(files, revision, verdicts);
  }

  const carried: TaskFiles[] = [];
  for (const files of tasks) carried.push(await carry(files));
  return { tasks: carried, warnings };
}

/** Whether a stored task has the statement that extracting it again would give it. */
export async function hasDueRevision(root: string, files: TaskFiles): Promise<boolean> {
  const { task, generated, specs } = files;
  const kept = await readRevisions(root, (key) => key === task.feature_key);
  if (kept.length === 0) return !generated;
  const repository = join(root, REPOSITORIES, task.repo.dir);
  const basis =
    generated?.basis ?? basisOf(task, await taskTrees(await readRepositoryFiles(repository), files));
  const due = kept.find((revision) => revision.basis === basis);
  const isApplied = (revision: StoredRevision): boolean =>
    revision.by === task.statement_by &&
    Object.entries(revision.specs).every(([level, text]) => specs[level] === text);
  return due ? isApplied(due) : !generated;
}
