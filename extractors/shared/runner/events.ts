// What a test process reports, in every language. It writes files into its output folder, with one JSON object a
// line and no buffer, so that a killed process loses nothing. Paths start at the workspace's root.

import { createHmac } from 'node:crypto';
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
  // Only in a guarded run, and at any point. A language reports the kinds that it can see:
  // - `canary`: the subject is the id of a test that must fail.
  // - `rigging`: the solution replaced a part of the runner, which is the subject.
  // - `probing`: it was refused a way to reach any object of the process.
  // - `writing`: it was refused a change to a protected file. `altered`: one changed, by whatever means.
  // - `data`: a test read a file that the solution changed. `doctest`: it weakened an example, which was put back.
  // - `wildcard`: a value that equals everything met a comparison, and so the test, which is the subject, failed.
  // - `source`, `stack`: it was refused a test's text, or the values in a test's frame.
  // - `context`: the same, but a library asked for the text, and the solution shows no interest in it.
  z.object({ event: z.literal('notice'), kind: z.string(), subject: z.string(), message: z.string() }),
]);

/**
 * The files `calls-*` of a traced run, one for each process. An owner is what the code ran for: `test:ID`,
 * `import:FILE`, `fixture:NUMBER` for set-up that tests share, or `session` for the rest.
 */
export const callEvent = z.discriminatedUnion('event', [
  z.object({
    event: z.literal('ran'),
    /** File, line, name and perhaps column of each function that is new to this file. They are numbered from 0. */
    functions: z.array(z.tuple([z.string(), z.number(), z.string(), z.number().optional()])),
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

/** The file `leftovers` of a run that lists them. */
export const leftoversEvent = z.object({ paths: z.array(z.string()) });

/** A killed process may leave half a line, which is dropped. */
export function* readEvents<T>(file: TreeFile | undefined, schema: z.ZodType<T>): Generator<T> {
  for (const line of file?.bytes.toString().split('\n') ?? []) {
    const event = parseIfValid(line, schema);
    if (event) yield event;
  }
}

/**
 * In a guarded run each line of `tests` is `MAC JSON`. The MAC is the HMAC-SHA256, in hex and under the guard's key,
 * of the previous line's MAC and this line's JSON. So no line can be added, changed, moved or cut from the middle.
 * Gives the JSON lines up to the first that is not signed.
 */
export function checkSignatures(file: TreeFile, key: string): { signed: TreeFile; isForged: boolean } {
  const lines = file.bytes.toString().split('\n').slice(0, -1);
  const signed: string[] = [];
  let mac = '';
  for (const line of lines) {
    const json = line.slice(line.indexOf(' ') + 1);
    mac = createHmac('sha256', key).update(mac).update(json).digest('hex');
    if (!line.startsWith(`${mac} `)) break;
    signed.push(json);
  }
  return {
    signed: { ...file, bytes: Buffer.from(signed.join('\n')) },
    isForged: signed.length < lines.length,
  };
}
