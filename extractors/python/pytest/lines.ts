import { z } from 'zod';
import { addTo } from '../../../base/collections.js';
import type { Tree } from '../../../tree/tree.js';
import type { Coverage } from '../../seam/test-run.js';
import { readEvents } from '../sandbox/probe.js';

const eventSchema = z.object({
  test: z.string().nullable(),
  lines: z.array(z.tuple([z.string(), z.int()])),
});

/** Adds the watched lines that one pytest process ran. */
export function readLines(output: Tree, into: Coverage): void {
  for (const { test, lines } of readEvents(output.get('lines'), eventSchema)) {
    for (const [file, line] of lines) {
      const byLine = into.get(file) ?? new Map();
      addTo(byLine, line, test === null ? [] : [test]);
      into.set(file, byLine);
    }
  }
}
