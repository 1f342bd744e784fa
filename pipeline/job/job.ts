import { z } from 'zod';
import { LANGUAGE_NAMES } from '../../dataset/schema/language-name.js';
import { taskSchema } from '../../dataset/schema/task.js';
import type { Pruning } from '../../dataset/write/store.js';
import { requestSchema, settingsSchema } from './settings.js';

/** One repository's share of a batch, in a form that can go to another process or machine. */
export const jobSchema = z.object({
  /** Safe to print. */
  name: z.string(),
  request: requestSchema,
  /** The folder under `repos/` whose commit is kept. */
  keep: taskSchema.shape.id.nullable(),
  /** False where the list has the same project at another ref too. */
  isAlone: z.boolean(),
  settings: settingsSchema,
  /** The languages that it turned out to cover, where there are several. */
  languages: z.array(z.enum(LANGUAGE_NAMES)).optional(),
});

export type ExtractJob = z.infer<typeof jobSchema>;

/** Two refs of one project must not delete each other. */
export function pruningOf({ settings, isAlone }: ExtractJob): Pruning {
  if (!settings.prune) return 'none';
  return isAlone ? 'commits' : 'tasks';
}
