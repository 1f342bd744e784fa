import type { Progress, RunOptions } from '../execution/options.js';
import type { ExtractJob } from '../pipeline/job/job.js';
import type { JobOutcome } from '../pipeline/job/outcome.js';

/** From the batch to the process of one repository. `runtime` is the one that the batch found, so that `auto` is decided once. */
export type ToChild =
  { type: 'start'; job: ExtractJob; runtime: RunOptions['runtime'] } | { type: 'grant'; slot: number };

/** The other way. */
export type FromChild =
  | { type: 'progress'; progress: Progress }
  | { type: 'ask'; slot: number; isUrgent: boolean }
  | { type: 'release'; slot: number }
  | { type: 'kept'; tasks: number }
  | { type: 'pulse' }
  | { type: 'outcome'; outcome: JobOutcome };
