import { createHash } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { z } from 'zod';
import { replaceFile } from '../../storage/replace-file.js';
import { type AttemptId, attemptFile } from './layout.js';
import { type Result, resultSchema } from './result.js';
import { readRunFile } from './run-file.js';

/** `result.json`. `key` is a hash of all that the result depends on. */
const entrySchema = z.looseObject({ format: z.literal(1), key: z.string(), result: resultSchema });

export function journalKey(inputs: unknown, patch: Buffer | undefined): string {
  return createHash('sha256')
    .update(JSON.stringify(inputs))
    .update(patch ?? '')
    .digest('hex');
}

/** An earlier result of the same inputs. One that cannot be read is only work to do again. */
export async function recall(run: string, attempt: AttemptId, key: string): Promise<Result | undefined> {
  const entry = await readRunFile(attemptFile(run, attempt, 'result'), entrySchema, '').catch(
    () => undefined,
  );
  return entry?.key === key && entry.result.status !== 'error' ? entry.result : undefined;
}

export async function record(
  run: string,
  key: string,
  result: Result,
  log: string | undefined,
): Promise<void> {
  const logFile = attemptFile(run, result, 'log');
  await (log === undefined ? rm(logFile, { force: true }) : replaceFile(logFile, log));
  await replaceFile(
    attemptFile(run, result, 'result'),
    `${JSON.stringify({ format: 1, key, result }, null, 2)}\n`,
  );
}
