import { existsSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import { MachineError } from '../../base/errors.js';
import { MANIFEST } from '../../dataset/schema/layout.js';
import type { RunOptions } from '../options.js';
import type { Slots } from '../slots.js';

/** What a worker was started with. */
export interface WorkerConfig {
  own: RunOptions;
  slots: Slots;
  /** Where the shared dataset is mounted here, if not where the sender has it. */
  dataset: string | undefined;
}

/** The options that say how repository code is run. They travel with a job. */
export const runChoiceSchema = z.object({
  runtime: z.enum(['auto', 'docker', 'local']).optional(),
  baseImage: z.string().optional(),
  python: z.string().min(1).optional(),
  timeout: z.number().positive().optional(),
});

type RunChoice = z.infer<typeof runChoiceSchema>;

export function sharedDataset(worker: WorkerConfig, sent: string): string {
  const dir = worker.dataset ?? sent;
  if (existsSync(join(dir, MANIFEST))) return dir;
  throw new MachineError(
    `The worker on ${hostname()} finds no dataset in ${dir}.\nShare that folder with it, or start it with --dataset.`,
  );
}

/** What the sender asked for holds. The worker decides the rest. */
export function withWorkerDefaults(sent: RunChoice, { own }: WorkerConfig): RunChoice {
  const { runtime = 'auto', baseImage = own.baseImage, python = own.python, timeout = own.timeout } = sent;
  return { runtime: runtime === 'auto' ? own.runtime : runtime, baseImage, python, timeout };
}
