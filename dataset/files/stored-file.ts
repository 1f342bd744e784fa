import { readFileSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import type { z } from 'zod';
import { UsageError } from '../../base/errors.js';
import { type TreeFile, textFile } from '../../tree/tree.js';
import { FORMAT } from '../schema/layout.js';

export function damaged(place: string, cause: string): UsageError {
  return new UsageError(
    `${place} is damaged: ${cause}.\nRestore it, or delete its folder and extract again.`,
  );
}

/** Gives nothing where a stored file is missing or damaged, for callers that can make it again. */
export function unlessDamaged<T>(reading: Promise<T>): Promise<T | undefined> {
  return reading.catch((error: unknown) => {
    if (error instanceof UsageError) return undefined;
    throw error;
  });
}

export async function readBytes(path: string): Promise<Buffer> {
  try {
    // For thousands of small files, a trip through the thread pool costs more than the read.
    return readFileSync(path);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT')
      throw new UsageError(`${path} is missing. Restore it, or delete its folder and extract again.`);
    throw new UsageError(`Cannot read ${path} (${code}). Check that it is a file that you may read.`);
  }
}

export async function readText(path: string): Promise<string> {
  return (await readBytes(path)).toString();
}

export async function readJson<T>(path: string, schema: z.ZodType<T>): Promise<T> {
  return parseJson(await readText(path), schema, path);
}

export async function readJsonLines<T>(path: string, schema: z.ZodType<T>): Promise<T[]> {
  const lines = (await readText(path)).split('\n');
  return lines.flatMap((line, index) =>
    line.trim() ? [parseJson(line, schema, `${path}:${index + 1}`)] : [],
  );
}

/** Parsing on the way out refuses what we could not read back, and puts fields in the schema's order. */
export function jsonFile<T>(schema: z.ZodType<T>, value: T): TreeFile {
  return textFile(`${JSON.stringify(schema.parse(value), null, 2)}\n`);
}

export function jsonLinesFile<T>(schema: z.ZodType<T>, values: readonly T[]): TreeFile {
  return textFile(values.map((value) => `${JSON.stringify(schema.parse(value))}\n`).join(''));
}

/** The sorted names in a folder. It may be absent, since git and some archives drop empty ones. */
export async function listFolder(path: string, kind: 'files' | 'folders'): Promise<string[]> {
  const entries = await readdir(path, { withFileTypes: true }).catch(({ code }: NodeJS.ErrnoException) => {
    if (code === 'ENOENT') return [];
    throw new UsageError(`Cannot read ${path} (${code}). Check that it is a folder that you may read.`);
  });
  return entries
    .filter(
      (entry) => !entry.name.startsWith('.') && !(kind === 'files' ? entry.isDirectory() : entry.isFile()),
    )
    .map(({ name }) => name)
    .sort();
}

/** `newest` is the highest format that the schema knows. */
export function parseJson<T>(text: string, schema: z.ZodType<T>, place: string, newest: number = FORMAT): T {
  let value: { format?: unknown } | null;
  try {
    value = JSON.parse(text.replace(/^\uFEFF/, ''));
  } catch {
    throw damaged(place, 'it is not valid JSON');
  }
  if (typeof value?.format === 'number' && value.format > newest) {
    throw new UsageError(
      `${place} has format ${value.format}, and this version reads ${newest}. Upgrade featcarve.`,
    );
  }
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  throw damaged(place, `${issue?.path.join('.') || 'its content'} is wrong (${issue?.message})`);
}
