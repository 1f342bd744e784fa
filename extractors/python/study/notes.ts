import { z } from 'zod';
import type { Environment } from '../../../runtime/runtime.js';
import type { Tree } from '../../../tree/tree.js';
import type { FileNotes } from '../../seam/study.js';
import { readEvents } from '../../shared/runner/events.js';
import { askProbe, listed } from '../sandbox/probe.js';

const clueSchema = z.object({
  line: z.int(),
  kind: z.enum([
    'error',
    'assertion',
    'constant',
    'display',
    'edge',
    'decision',
    'attribute',
    'literal',
    'remark',
  ]),
  phrase: z.string(),
  conditions: z.array(z.string()),
  attribute: z.string().nullable(),
  texts: z.array(z.string()),
  numbers: z.array(z.string()),
});

const mentionSchema = z
  .tuple([
    z.int(),
    z.enum(['text', 'number', 'name', 'attribute', 'keyword', 'call', 'patched', 'expected', 'checked']),
    z.string(),
  ])
  .transform(([line, kind, value]) => ({ line, kind, value }));

const eventSchema = z.object({
  file: z.string(),
  clues: z.array(clueSchema),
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
