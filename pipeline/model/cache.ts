import { randomUUID } from 'node:crypto';
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { z } from 'zod';
import { cachePath } from '../../locations.js';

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
  const path = entryPath(key);
  const draft = `${path}.${randomUUID()}`;
  await mkdir(dirname(path), { recursive: true });
  await writeFile(draft, JSON.stringify({ format: 1, answer }));
  await rename(draft, path);
}

function entryPath(key: string): string {
  return cachePath('answers', `${key}.json`);
}
