import { readFile } from 'node:fs/promises';
import { z } from 'zod';
import { packagePath } from '../../base/locations.js';

const costSchema = z.object({
  seconds: z.number(),
  /** Seconds of processor time, of every descendant too. */
  cpu: z.number(),
  /** The peak of the largest Node process. */
  nodeMegabytes: z.number(),
  /** `cpu` so far, at moments in seconds since 1970. */
  timeline: z.array(z.tuple([z.number(), z.number()])),
});

export type Cost = z.infer<typeof costSchema>;

/** The words to put before a command, so that its cost is written to a file. */
export function meter(file: string, python = 'python3'): string[] {
  return [python, '-I', packagePath('bench', 'plain', 'bench_cost.py'), file];
}

export async function readCost(file: string): Promise<Cost> {
  return costSchema.parse(JSON.parse(await readFile(file, 'utf8')));
}
