import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { z } from 'zod';
import { cachePath } from '../../../base/locations.js';
import { replaceFile } from '../../../base/replace-file.js';
import { hashTree } from '../../../tree/tree.js';
import { type PythonEnvironment, pythonSettingsSchema } from '../settings/schema.js';
import { scriptTree } from './install/scripts.js';

/** Raise it when the same project would resolve or install differently. */
const REVISION = 5;

const entrySchema = z.object({
  settings: pythonSettingsSchema,
  lock: z.string(),
  generated: z.array(
    z.object({ path: z.string(), base64: z.string(), mode: z.enum(['file', 'executable', 'symlink']) }),
  ),
  warnings: z.array(z.string()),
});

export interface Resolved {
  record: PythonEnvironment;
  warnings: string[];
}

export function contentKey(...parts: unknown[]): string {
  const content = JSON.stringify([REVISION, hashTree(scriptTree()), ...parts]);
  return createHash('sha256').update(content).digest('hex').slice(0, 32);
}

/** A missing or damaged entry is only work to be done again. */
export async function readResolved(key: string): Promise<Resolved | undefined> {
  try {
    const { settings, lock, generated, warnings } = entrySchema.parse(
      JSON.parse(await readFile(entryPath(key), 'utf8')),
    );
    const files = new Map(
      generated.map(({ path, base64, mode }) => [path, { bytes: Buffer.from(base64, 'base64'), mode }]),
    );
    return { record: { settings, lock, generated: files }, warnings };
  } catch {
    return undefined;
  }
}

export async function writeResolved(key: string, { record, warnings }: Resolved): Promise<void> {
  const generated = [...record.generated].map(([path, { bytes, mode }]) => ({
    path,
    base64: bytes.toString('base64'),
    mode,
  }));
  await replaceFile(entryPath(key), JSON.stringify({ ...record, generated, warnings }));
}

function entryPath(key: string): string {
  return cachePath('resolved', `${key}.json`);
}
