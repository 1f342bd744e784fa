import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { compareText } from '../../base/collections.js';
import { readKeptJson } from '../files/kept-file.js';
import { editFiles } from '../files/staging.js';
import { jsonFile } from '../files/stored-file.js';
import { FORMAT } from '../schema/layout.js';

export const BASES = 'bases.json';

/** The digest tells when the basis has to be worked out again. */
const entrySchema = z.looseObject({ digest: z.string(), basis: z.string() });
const basesSchema = z.looseObject({ format: z.literal(FORMAT), tasks: z.record(z.string(), entrySchema) });

/**
 * By id, the basis of each task whose feature has been accepted. It is stored because it is slow to work out,
 * and because the accepted task may have been pruned.
 */
export type Bases = ReadonlyMap<string, z.infer<typeof entrySchema>>;

export async function readBases(root: string): Promise<Bases> {
  const path = join(root, BASES);
  if (!existsSync(path)) return new Map();
  const advice = 'Restore it, or delete it and run "featcarve splits --keep".';
  return new Map(Object.entries((await readKeptJson(path, basesSchema, advice)).tasks));
}

export async function addBases(root: string, added: Bases): Promise<void> {
  if (added.size === 0) return;
  const entries = [...new Map([...(await readBases(root)), ...added])].sort(([a], [b]) => compareText(a, b));
  const file = jsonFile(basesSchema, { format: FORMAT, tasks: Object.fromEntries(entries) });
  await editFiles(root, '.', new Map([[BASES, file]]));
}
