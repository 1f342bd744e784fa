import { z } from 'zod';
import type { Environment } from '../../../runtime/runtime.js';
import type { Tree } from '../../../tree/tree.js';
import type { FileNotes } from '../../seam/study.js';
import { readEvents } from '../../shared/runner/events.js';
import { askProbe, listed } from '../sandbox/probe.js';

const mentionSchema = z
  .tuple([
    z.int(),
    z.enum(['text', 'template', 'number', 'attribute', 'stored', 'private', 'expected', 'checked']),
    z.string(),
  ])
  .transform(([line, kind, value]) => ({ line, kind, value }));

const quotablesSchema = z.array(z.tuple([z.int(), z.string()]).transform(([line, code]) => ({ line, code })));

const eventSchema = z.object({
  file: z.string(),
  guards: quotablesSchema,
  data: quotablesSchema,
  mentions: z.array(mentionSchema),
});

/** Python reads the files, because only it knows what a literal's value is. */
export async function studyFiles(files: Tree, environment: Environment): Promise<Map<string, FileNotes>> {
  const input = listed(new Map([...files].filter(([path]) => path.endsWith('.py'))));
  const output = await askProbe(environment, { module: 'study', input, purpose: 'study the source files' });
  return new Map(
    [...readEvents(output.get('notes'), eventSchema)].map(({ file, ...notes }) => [file, notes]),
  );
}
