import { createHash } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { z } from 'zod';
import { replaceFile } from '../../base/replace-file.js';
import { type AttemptId, attemptFile } from './layout.js';
import { machineSchema } from './report.js';
import { resultSchema } from './result.js';
import { readRunFile } from './run-file.js';

/** `result.json`. `key` is a hash of all that the result depends on. */
const entrySchema = z.looseObject({
  format: z.literal(1),
  key: z.string(),
  result: resultSchema,
  /** Where a worker graded it. */
  machine: machineSchema.optional(),
});

export type StoredResult = Pick<z.infer<typeof entrySchema>, 'key' | 'result' | 'machine'>;

export function journalKey(inputs: unknown, patch: Buffer | undefined): string {
  return createHash('sha256')
    .update(JSON.stringify(inputs))
    .update(patch ?? '')
    .digest('hex');
}

/** An earlier result of the same inputs. One that cannot be read is only work to do again. */
export async function recall(
  run: string,
  attempt: AttemptId,
  key: string,
): Promise<StoredResult | undefined> {
  const entry = await readRunFile(attemptFile(run, attempt, 'result'), entrySchema, '').catch(
    () => undefined,
  );
  return entry?.key === key && entry.result.status !== 'error' ? entry : undefined;
}

export async function record(run: string, entry: StoredResult, log: string | undefined): Promise<void> {
  const { result } = entry;
  const logFile = attemptFile(run, result, 'log');
  await (log === undefined ? rm(logFile, { force: true }) : replaceFile(logFile, log));
  await replaceFile(
    attemptFile(run, result, 'result'),
    `${JSON.stringify({ format: 1, ...entry }, null, 2)}\n`,
  );
}
