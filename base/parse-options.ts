import type { z } from 'zod';
import { UsageError } from './errors.js';

/** Checks a command's options, and names the first that is wrong. */
export function parseOptions<T>(schema: z.ZodType<T>, options: unknown): T {
  const { data, error } = schema.safeParse(options);
  if (!error) return data;
  const [issue] = error.issues;
  if (issue?.path.length === 0) throw new UsageError(`The options are wrong. ${issue.message}.`);
  throw new UsageError(`The option ${issue?.path.join('.')} is wrong. ${issue?.message}.`);
}
