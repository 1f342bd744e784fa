import { z } from 'zod';
import { factSchema, SPEC_LEVELS } from './fact.js';
import { generatedSchema, REVISERS, type TaskFiles, taskSchema } from './task.js';

/** `revisions/<feature key>/<basis>.json`. It is kept outside the task's folder, which an extraction may delete. */
export const revisionSchema = z.looseObject({
  format: z.literal(1),
  /** The id of the task that it was written for. */
  task: taskSchema.shape.id,
  feature_key: taskSchema.shape.id,
  /** A fingerprint of the feature's code and hidden tests. It applies wherever they are the same. */
  basis: generatedSchema.shape.basis,
  /** Of one feature's revisions, the one with the highest was written last. */
  sequence: z.int().optional(),
  by: z.enum(REVISERS),
  title: z.string(),
  facts: factSchema.array(),
  specs: z.record(z.enum(SPEC_LEVELS), z.string()),
});

export type StoredRevision = z.infer<typeof revisionSchema>;

/** A task exactly as it was before any revision. */
export function withoutRevision({ generated, ...files }: TaskFiles): TaskFiles {
  if (!generated) return files;
  const { task, facts, specs } = generated;
  return { ...files, task: { ...files.task, ...task, statement_by: task.statement_by }, facts, specs };
}
