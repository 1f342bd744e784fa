import { randomUUID } from 'node:crypto';
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';

type Content = string | Buffer | AsyncIterable<string>;

/** The file appears whole or not at all. */
export async function replaceFile(path: string, content: Content, signal?: AbortSignal): Promise<void> {
  const draft = `${path}.${randomUUID()}`;
  await mkdir(dirname(path), { recursive: true });
  try {
    await writeFile(draft, content, { signal });
    await rename(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
}
