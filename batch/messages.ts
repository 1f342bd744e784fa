import type { Progress } from '../execution/options.js';
import type { RunChoice } from '../execution/queue/worker-config.js';
import type { ExtractJob, JobOutcome } from './job.js';

/** From the batch to the process of one repository. */
export type ToChild =
  { type: 'start'; order: ExtractJob; machine: RunChoice } | { type: 'grant'; slot: number };

/** The other way. */
export type FromChild =
  | { type: 'progress'; progress: Progress }
  | { type: 'ask'; slot: number; isUrgent: boolean }
  | { type: 'release'; slot: number }
  | { type: 'kept'; tasks: number }
  | { type: 'pulse' }
  | { type: 'outcome'; outcome: JobOutcome };
