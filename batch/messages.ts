import type { Progress } from '../execution/options.js';
import type { Wishes } from '../execution/queue/worker-config.js';
import type { Order, Outcome } from './job.js';

/** From the batch to the process of one repository. */
export type Command = { type: 'start'; order: Order; machine: Wishes } | { type: 'grant'; slot: number };

/** The other way. */
export type Notice =
  | { type: 'progress'; progress: Progress }
  | { type: 'ask'; slot: number; isUrgent: boolean }
  | { type: 'release'; slot: number }
  | { type: 'kept'; tasks: number }
  | { type: 'pulse' }
  | { type: 'outcome'; outcome: Outcome };
