import type { z } from 'zod';
import { UsageError } from '../../base/errors.js';
import { readJson } from './stored-file.js';

/** Reads a file that no extraction writes, so that a damaged one needs other advice than to extract again. */
export function readKeptJson<T>(path: string, schema: z.ZodType<T>, advice: string): Promise<T> {
  return readJson(path, schema).catch((error: unknown) => {
    if (!(error instanceof UsageError)) throw error;
    throw new UsageError(error.message.replace(/\n.*$/, `\n${advice}`));
  });
}
