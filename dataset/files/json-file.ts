import type { z } from 'zod';
import { type TreeFile, textFile } from '../../tree/tree.js';

// Parsing on the way out refuses what we could not read back, and puts fields in the schema's order.

export function jsonFile<T>(schema: z.ZodType<T>, value: T): TreeFile {
  return textFile(`${JSON.stringify(schema.parse(value), null, 2)}\n`);
}

export function jsonLinesFile<T>(schema: z.ZodType<T>, values: readonly T[]): TreeFile {
  return textFile(values.map((value) => `${JSON.stringify(schema.parse(value))}\n`).join(''));
}
