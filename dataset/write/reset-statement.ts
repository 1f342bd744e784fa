import { isCalibrated } from '../calibration/record.js';
import { readRevisions } from '../files/revision-file.js';
import { openStoredDataset } from '../read/dataset.js';
import { featureName } from '../schema/identity.js';
import { withoutRevision } from '../schema/revision.js';
import type { Task, TaskFiles } from '../schema/task.js';
import { refreshSplits } from '../splits/splits.js';
import { changeDataset } from './writer.js';

export interface StatementReset {
  task: Task;
  /** The tasks that have their generated statement again: this one, and its feature at other commits. */
  reset: string[];
  /** How many kept revisions were deleted. */
  forgotten: number;
}

/** Undoes a task's revision. A task that has none loses the revisions that were kept for it but not applied. */
export async function resetStatement(
  path: string,
  prefix: string,
  signal?: AbortSignal,
): Promise<StatementReset> {
  const { id } = await (await openStoredDataset(path)).task(prefix);
  return changeDataset(path, signal, async (dataset) => {
    const related: TaskFiles[] = [];
    for (const other of await dataset.ids())
      if (featureName(other) === featureName(id))
        related.push(await dataset.taskFiles(await dataset.task(other)));
    const { feature_key } = await dataset.task(id);
    const basis = related.find(({ task }) => task.id === id)?.generated?.basis;

    const revised = related.filter(
      ({ task, generated }) => basis && task.feature_key === feature_key && generated?.basis === basis,
    );
    for (const files of revised) await dataset.writeTask(withoutRevision(files));

    const kept = await readRevisions(dataset.dir, (key) => featureName(key) === featureName(id));
    const forgotten = kept.filter((revision) => {
      if (basis) return revision.feature_key === feature_key && revision.basis === basis;
      return !related.some(({ generated }) => generated?.basis === revision.basis);
    });
    for (const revision of forgotten) await dataset.removeRevision(revision);
    if (
      isCalibrated(dataset.dir, feature_key) ||
      revised.some(({ task, generated }) => String(task.flags) !== String(generated?.task.flags))
    )
      await refreshSplits(dataset.dir);
    return {
      task: await dataset.task(id),
      reset: revised.map(({ task }) => task.id),
      forgotten: forgotten.length,
    };
  });
}
