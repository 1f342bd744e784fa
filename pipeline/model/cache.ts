import { readFile } from 'node:fs/promises';
import { z } from 'zod';
import { cachePath } from '../../base/locations.js';
import { replaceFile } from '../../base/replace-file.js';

const entrySchema = z.object({ format: z.literal(1), answer: z.unknown() });

/** A missing or damaged entry is only a question to be asked again. */
export async function readAnswer(key: string): Promise<unknown> {
  try {
    return entrySchema.parse(JSON.parse(await readFile(entryPath(key), 'utf8'))).answer;
  } catch {
    return undefined;
  }
}

export async function writeAnswer(key: string, answer: unknown): Promise<void> {
  await replaceFile(entryPath(key), JSON.stringify({ format: 1, answer }));
}

function entryPath(key: string): string {
  return cachePath('answers', `${key}.json`);
}
