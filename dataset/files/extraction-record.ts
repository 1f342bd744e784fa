import { join } from 'node:path';
import { z } from 'zod';
import { fingerprint } from '../../base/fingerprint.js';
import { readTree } from '../../tree/disk.js';
import { LANGUAGE_NAMES } from '../schema/language-name.js';
import { FORMAT, REPOSITORIES, REPOSITORY_FILES } from '../schema/layout.js';
import { taskSchema } from '../schema/task.js';
import { readJson } from './stored-file.js';

/** `extraction.json`: written last, so it shows that an extraction was stored completely. */
export const extractionRecordSchema = z.looseObject({
  format: z.literal(FORMAT),
  /** A fingerprint of the options, and of featcarve's own code. */
  key: z.string(),
  /** The branch, tag or commit that was asked for. */
  ref: z.string().nullable(),
  tasks: z.array(taskSchema.shape.id),
  /** Every language that the extraction was to cover, where there were several. */
  languages: z.array(z.enum(LANGUAGE_NAMES)).optional(),
  /** A fingerprint of the other files in its folder. */
  files: z.string(),
});

export type ExtractionRecord = z.infer<typeof extractionRecordSchema>;

/** The fields that an extraction supplies. The writer adds the rest. */
export type ExtractionSummary = Pick<ExtractionRecord, 'key' | 'ref' | 'tasks' | 'languages'>;

export async function fingerprintFiles(root: string, dir: string): Promise<string> {
  const files = [...(await readTree(join(root, REPOSITORIES, dir)))].filter(
    ([name]) => name !== REPOSITORY_FILES.extraction,
  );
  return fingerprint(files.map(([name, { bytes }]) => [name, bytes]));
}

/** Gives nothing for a missing or damaged file, which only means that the work is done again. */
export function readExtractionRecord(root: string, dir: string): Promise<ExtractionRecord | undefined> {
  const path = join(root, REPOSITORIES, dir, REPOSITORY_FILES.extraction);
  return readJson(path, extractionRecordSchema).catch(() => undefined);
}
