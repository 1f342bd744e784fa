import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { compareText } from '../../base/collections.js';
import { readKeptJson } from '../files/kept-file.js';
import { editFiles } from '../files/staging.js';
import { jsonFile, listFolder } from '../files/stored-file.js';
import { FORMAT } from '../schema/layout.js';
import { SPEC_LEVELS } from '../schema/spec-level.js';
import { taskSchema } from '../schema/task.js';

/** Outside the tasks' folders, which an extraction may replace or delete. */
export const CALIBRATION = 'calibration';
const SUFFIX = '.json';

/** Who made an attempt, and what they were given. */
const setupSchema = z.object({
  agent: z.string().nullable(),
  model: z.string().nullable(),
  spec: z.enum(SPEC_LEVELS),
  interface: z.boolean(),
  oracle: z.boolean(),
  visible_tests: z.enum(['all', 'sample']).nullable(),
});

const attemptSchema = z.looseObject({
  /** Fingerprints of the prediction: with the run's settings, and with its folder. Each folder has its own record. */
  key: z.string(),
  folder_key: z.string(),
  run: z.string(),
  task: taskSchema.shape.id,
  /** It counts for the feature's tasks that have this digest. */
  digest: z.string(),
  setup: setupSchema,
  /** The part of the setup that a user gave, and not the run. */
  stated: setupSchema.partial(),
  status: z.string(),
  /** Null where the tests did not run to their end. */
  failed: z.array(z.string()).nullable(),
});

/** `calibration/<feature key>.json`. */
const calibrationSchema = z.looseObject({ format: z.literal(FORMAT), attempts: z.array(attemptSchema) });

export type Setup = z.infer<typeof setupSchema>;
export type RecordedAttempt = z.infer<typeof attemptSchema>;

export async function calibratedFeatures(root: string): Promise<string[]> {
  const names = await listFolder(join(root, CALIBRATION), 'files');
  return names.filter((name) => name.endsWith(SUFFIX)).map((name) => name.slice(0, -SUFFIX.length));
}

export function isCalibrated(root: string, featureKey: string): boolean {
  return existsSync(join(root, CALIBRATION, fileName(featureKey)));
}

/** A feature's attempts, at every commit and digest. */
export async function readAttempts(root: string, featureKey: string): Promise<RecordedAttempt[]> {
  if (!isCalibrated(root, featureKey)) return [];
  const path = join(root, CALIBRATION, fileName(featureKey));
  const advice = 'Restore it, or delete it and run "featcarve calibrate" again.';
  return (await readKeptJson(path, calibrationSchema, advice)).attempts;
}

export async function writeAttempts(
  root: string,
  byFeature: ReadonlyMap<string, readonly RecordedAttempt[]>,
): Promise<void> {
  const files = [...byFeature].map(([featureKey, given]) => {
    const attempts = given.toSorted((a, b) => compareText(a.key, b.key));
    return [fileName(featureKey), jsonFile(calibrationSchema, { format: FORMAT, attempts })] as const;
  });
  await editFiles(root, CALIBRATION, new Map(files));
}

/** One patch from two setups is two attempts, also where only the user's flags tell the setups apart. */
export function isSameAttempt(a: RecordedAttempt, b: RecordedAttempt): boolean {
  return a.key === b.key && isDeepStrictEqual(a.setup, b.setup);
}

/** Of the folders that hold one attempt, the one that was recorded last counts. */
export function distinctAttempts(records: readonly RecordedAttempt[]): RecordedAttempt[] {
  return records.filter((record) => records.findLast((other) => isSameAttempt(record, other)) === record);
}

/** A dataset may come from anyone, and a key must not lead out of the folder. */
function fileName(featureKey: string): string {
  return featureKey.replace(/[^\w.-]/g, '-') + SUFFIX;
}
