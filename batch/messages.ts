import type { Progress, RunOptions } from '../execution/options.js';
import type { ExtractJob } from '../pipeline/job/job.js';
import type { JobOutcome } from '../pipeline/job/outcome.js';

/** From the batch to the process of one repository. The batch has already decided `runtime`. */
export type ToChild =
  { type: 'start'; job: ExtractJob; runtime: RunOptions['runtime'] } | { type: 'grant'; slot: number };

/** From that process to the batch. */
export type FromChild =
  | { type: 'progress'; progress: Progress }
  | { type: 'ask'; slot: number; isUrgent: boolean }
  | { type: 'release'; slot: number }
  | { type: 'kept'; tasks: number }
  | { type: 'heartbeat' }
  | { type: 'outcome'; outcome: JobOutcome };
