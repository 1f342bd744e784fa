// What a test process reports, in every language. It writes files into its output folder, with one JSON object a
// line and no buffer, so that a killed process loses nothing. Paths start at the workspace's root.

import { z } from 'zod';
import { parseIfValid } from '../../../base/json.js';
import type { TreeFile } from '../../../tree/tree.js';

const ending = {
  id: z.string(),
  outcome: z.enum(['passed', 'failed', 'error', 'skipped', 'xfailed', 'xpassed']),
  problem: z.object({ type: z.string(), message: z.string() }).nullable(),
};

/** The file `tests`. It is the only one that every run must write. */
export const testEvent = z.discriminatedUnion('event', [
  // A test starts, or a file starts to load. If this is the last event, that one hung or crashed.
  z.object({ event: z.literal('begin'), id: z.string() }),
  // Loading has ended. These are all the tests found, before `only` and `skip` apply.
  z.object({ event: z.literal('collected'), ids: z.array(z.string()) }),
  // A file or a group could not be loaded, or skipped itself.
  z.object({ event: z.literal('uncollected'), ...ending }),
  z.object({
    event: z.literal('result'),
    ...ending,
    seconds: z.number(),
    call_seconds: z.number().optional(),
  }),
]);

/**
 * The files `calls-*` of a traced run, one for each process. An owner is what the code ran for: `test:ID`,
 * `import:FILE`, `fixture:NUMBER` for set-up that tests share, or `session` for the rest.
 */
export const callEvent = z.discriminatedUnion('event', [
  z.object({
    event: z.literal('ran'),
    /** File, line and name of each function that is new to this file. They are numbered from 0, in this order. */
    functions: z.array(z.tuple([z.string(), z.number(), z.string()])),
    /** Caller and callee, where the language can tell. */
    calls: z.array(z.tuple([z.number(), z.number()])),
    owners: z.record(z.string(), z.array(z.number())),
  }),
  z.object({ event: z.literal('uses'), owner: z.string(), fixtures: z.array(z.string()) }),
  // Some of the owner's calls were missed.
  z.object({ event: z.literal('incomplete'), owner: z.string() }),
]);

/** The file `lines` of a run that watches lines. The test is null for those that ran during loading. */
export const lineEvent = z.object({
  test: z.string().nullable(),
  lines: z.array(z.tuple([z.string(), z.int()])),
});

/** A killed process may leave half a line, which is dropped. */
export function* readEvents<T>(file: TreeFile | undefined, schema: z.ZodType<T>): Generator<T> {
  for (const line of file?.bytes.toString().split('\n') ?? []) {
    const event = parseIfValid(line, schema);
    if (event) yield event;
  }
}
