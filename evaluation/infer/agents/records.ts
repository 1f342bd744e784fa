import type { z } from 'zod';
import { sum } from '../../../base/collections.js';
import { parseIfValid } from '../../../base/json.js';
import type { Tree } from '../../../tree/tree.js';
import { STDOUT } from './agent.js';

export function textOf(records: Tree, name: string): string {
  return records.get(name)?.bytes.toString() ?? '';
}

/** The lines of stdout that are JSON of this shape. */
export function eventsOf<T>(records: Tree, schema: z.ZodType<T>): T[] {
  const lines = textOf(records, STDOUT).split('\n');
  return lines.flatMap((line) => (line.startsWith('{') && parseIfValid(line, schema)) || []);
}

/** Null where nothing was reported, which is not the same as zero. */
export function total<T>(items: readonly T[], amount: (item: T) => number): number | null {
  return items.length === 0 ? null : sum(items.map(amount));
}
