import { existsSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { MachineError } from '../../base/errors.js';
import { MANIFEST } from '../../dataset/schema/layout.js';
import type { RunOptions } from '../options.js';
import type { Slots } from '../slots.js';

/** A worker's own machine. */
export interface WorkerConfig {
  own: RunOptions;
  slots: Slots;
  /** Where the shared dataset is mounted here, if not where the sender has it. */
  dataset: string | undefined;
}

/** How repository code is run. */
export type RunChoice = Pick<RunOptions, 'runtime' | 'baseImage' | 'python' | 'timeout'>;

export function sharedDataset(post: WorkerConfig, sent: string): string {
  const dir = post.dataset ?? sent;
  if (existsSync(join(dir, MANIFEST))) return dir;
  throw new MachineError(
    `The worker on ${hostname()} finds no dataset in ${dir}.\nShare that folder with it, or start it with --dataset.`,
  );
}

/** What the sender asked for holds. The worker decides the rest. */
export function settle(sent: RunChoice, { own }: WorkerConfig): RunChoice {
  const { runtime = 'auto', baseImage = own.baseImage, python = own.python, timeout = own.timeout } = sent;
  return { runtime: runtime === 'auto' ? own.runtime : runtime, baseImage, python, timeout };
}
