import { FeatcarveError, UsageError } from '../../base/errors.js';
import { isCalibrated } from '../../dataset/calibration/record.js';
import { basisOf } from '../../dataset/files/basis.js';
import { readRevisions } from '../../dataset/files/revision-file.js';
import { type TaskTrees, taskTrees } from '../../dataset/files/task-trees.js';
import { type Dataset, openStoredDataset } from '../../dataset/read/dataset.js';
import { taskDigest } from '../../dataset/schema/identity.js';
import { type StoredRevision, withoutRevision } from '../../dataset/schema/revision.js';
import type { Task, TaskFiles } from '../../dataset/schema/task.js';
import { refreshSplits } from '../../dataset/splits/splits.js';
import { changeDataset } from '../../dataset/write/writer.js';
import type { Context } from '../../execution/context.js';
import { reopen } from '../../execution/reopen.js';
import type { Project } from '../../extractors/seam/project.js';
import { composeStatement } from '../statement/compose.js';
import type { Draft } from '../statement/facts/draft.js';
import { applyRevision } from './apply.js';
import { openTextGates, type Problem } from './text-gates.js';

export type { Problem };

/** A statement to take the place of the generated one. */
export interface Revision {
  by: StoredRevision['by'];
  title: string;
  drafts: readonly Draft[];
  /** `store` then throws a `CuratedError` rather than replace a curator's revision, however new. */
  sparesCurated?: boolean;
}

export class CuratedError extends FeatcarveError {}

export interface Reviser {
  /** The task as it is stored, with its present statement. `withoutRevision` gives the generated one. */
  files: TaskFiles;
  trees: TaskTrees;
  /** What the text gates hold against a revision, at any level. */
  check(revision: Revision): Problem[];
  /** Gives the task as it is then stored. Throws if `check` finds a problem. */
  store(revision: Revision): Promise<Task>;
}

/** Installs the task's environment, unless `project` gives it, as the task's level sees it. No test is run. */
export async function openReviser(
  context: Context,
  dataset: Dataset,
  task: Task,
  project?: Project,
): Promise<Reviser> {
  const files = await readIntact(dataset.dir, task.id);
  const trees = await taskTrees(await dataset.repository(task.repo.dir), files);
  const generated = withoutRevision(files);
  const gates = await openTextGates(
    project ?? (await reopen(context, dataset, task)).project,
    generated,
    trees,
  );

  const check = ({ title, drafts }: Revision): Problem[] =>
    gates.findProblems(composeStatement(title, drafts).specs, drafts);

  async function store(revision: Revision): Promise<Task> {
    const [problem] = check(revision);
    if (problem)
      throw new FeatcarveError(`The gate ${problem.gate} refuses the revision: ${problem.message}`);
    const statement = composeStatement(revision.title, revision.drafts);
    const { id, feature_key } = task;
    const kept: StoredRevision = {
      ...{ format: 1, task: id, feature_key, basis: basisOf(files.task, trees), by: revision.by },
      ...statement,
    };
    return changeDataset(dataset.dir, context.options.signal, async (writer) => {
      const present = await readIntact(writer.dir, id);
      if (withoutRevision(present).task.digest !== generated.task.digest)
        throw new FeatcarveError(
          `${id} was extracted again while it was being revised. Revise it once more.`,
        );
      const others = revision.sparesCurated
        ? await readRevisions(writer.dir, (key) => key === feature_key)
        : [];
      if (others.some(({ basis, by }) => basis === kept.basis && by === 'curator'))
        throw new CuratedError(`A curator has revised ${id}.`);
      const revised = applyRevision(present, kept, gates.judge(statement.specs));
      // First, so that no task ever has a revision that the next extraction would lose.
      await writer.writeRevision(kept);
      await writer.writeTask(revised);
      if (isCalibrated(writer.dir, feature_key) || String(revised.task.flags) !== String(present.task.flags))
        await refreshSplits(writer.dir);
      return revised.task;
    });
  }
  return { files, trees, check, store };
}

/** A task without any quarantine. A new digest must not hide that its files were edited by hand. */
export async function readIntact(dir: string, id: string): Promise<TaskFiles> {
  const dataset = await openStoredDataset(dir);
  const files = await dataset.taskFiles(await dataset.task(id));
  if (taskDigest(files) === files.task.digest) return files;
  throw new UsageError(
    `The files of ${files.task.id} were changed after it was verified. Restore them, or extract it again.`,
  );
}
