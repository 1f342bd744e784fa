import { join } from 'node:path';
import { measure, withGuessable } from '../calibration/measure.js';
import {
  calibratedFeatures,
  isCalibrated,
  type RecordedAttempt,
  readAttempts,
  writeAttempts,
} from '../calibration/record.js';
import { readCuration } from '../curation/curation.js';
import { applyQuarantine, digestWith } from '../curation/quarantine.js';
import { editFiles } from '../files/staging.js';
import { jsonFile } from '../files/stored-file.js';
import type { Dataset } from '../read/dataset.js';
import { TASK_FILES, TASKS } from '../schema/layout.js';
import { type TaskFiles, taskSchema } from '../schema/task.js';

/** A task that is about to be stored, with the flag that its recorded attempts give it. */
export async function withCalibration(root: string, files: TaskFiles): Promise<TaskFiles> {
  const { task } = files;
  if (!isCalibrated(root, task.feature_key)) return files;
  const digest = digestWith(applyQuarantine(task, await readCuration(root)), files);
  return { ...files, task: withGuessable(task, measure(await readAttempts(root, task.feature_key), digest)) };
}

/** Stores all the attempts of these features, and the flags that follow. The dataset gives tasks as stored. */
export async function saveAttempts(
  dataset: Dataset,
  byFeature: ReadonlyMap<string, readonly RecordedAttempt[]>,
): Promise<void> {
  if (byFeature.size === 0) return;
  await writeAttempts(dataset.dir, byFeature);
  for await (const stored of dataset.eachTask()) {
    if (!byFeature.has(stored.feature_key)) continue;
    const { task } = await withCalibration(dataset.dir, await dataset.taskFiles(stored));
    if (task === stored) continue;
    const edits = new Map([[TASK_FILES.record, jsonFile(taskSchema, task)]]);
    await editFiles(dataset.dir, join(TASKS, task.id), edits);
  }
}

/** Adds the attempts that only another dataset has. */
export async function mergeCalibration(source: Dataset, target: Dataset): Promise<void> {
  const merged = new Map<string, RecordedAttempt[]>();
  for (const key of await calibratedFeatures(source.dir)) {
    const held = await readAttempts(target.dir, key);
    const added = (await readAttempts(source.dir, key)).filter(
      (attempt) => !held.some((other) => other.folder_key === attempt.folder_key),
    );
    if (added.length > 0) merged.set(key, [...added, ...held]);
  }
  await saveAttempts(target, merged);
}
