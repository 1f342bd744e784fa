import { join } from 'node:path';
import { z } from 'zod';
import { FORMAT, REPOSITORIES, REPOSITORY_FILES } from './layout.js';
import { readJson } from './stored-file.js';
import { taskSchema } from './task.js';

/** `extraction.json`: the proof that an extraction was stored to its end. */
export const receiptSchema = z.looseObject({
  format: z.literal(FORMAT),
  /** A fingerprint of the options, and of the code that followed them. */
  key: z.string(),
  /** What was asked for. */
  ref: z.string().nullable(),
  tasks: z.array(taskSchema.shape.id),
});

export type Receipt = z.infer<typeof receiptSchema>;

/** One that is missing or damaged only means that the work is done again. */
export function readReceipt(root: string, dir: string): Promise<Receipt | undefined> {
  return readJson(join(root, REPOSITORIES, dir, REPOSITORY_FILES.receipt), receiptSchema).catch(
    () => undefined,
  );
}
