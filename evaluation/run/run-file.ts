import { readFile } from 'node:fs/promises';
import type { z } from 'zod';
import { UsageError } from '../../base/errors.js';
import { replaceFile } from '../../base/replace-file.js';

/** A file's text, or undefined if there is no such file. */
export async function readIfThere(path: string): Promise<string | undefined> {
  try {
    return (await readFile(path, 'utf8')).replace(/^\uFEFF/, '');
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT' || code === 'ENOTDIR') return undefined;
    throw new UsageError(`Cannot read ${path} (${code}). Check that it is a file that you may read.`);
  }
}

/** A JSON file of a run's folder, or undefined if there is none. `advice` says what to do about a bad one. */
export async function readRunFile<T>(
  path: string,
  schema: z.ZodType<T>,
  advice: string,
): Promise<T | undefined> {
  const text = await readIfThere(path);
  if (text === undefined) return undefined;
  let value: { format?: unknown } | null;
  try {
    value = JSON.parse(text);
  } catch {
    throw new UsageError(`${path} is not valid JSON. ${advice}`);
  }
  if (typeof value?.format === 'number' && value.format > 1) {
    throw new UsageError(`${path} has format ${value.format}, and this version reads 1. Upgrade featcarve.`);
  }
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  throw new UsageError(`${path} is not as featcarve writes it: ${describeIssue(error)}. ${advice}`);
}

export function writeRunFile(path: string, value: object): Promise<void> {
  return replaceFile(path, `${JSON.stringify(value, null, 2)}\n`);
}

export function describeIssue({ issues: [issue] }: z.ZodError): string {
  return `${issue?.path.join('.') || 'its content'} is wrong (${issue?.message})`;
}
