import { createHmac } from 'node:crypto';
import type { TestOutcome } from '../../../seam/test-run.js';

export interface Failure {
  type: string;
  message: string;
  /** For the log. */
  stack: string;
}

export interface Ending {
  outcome: TestOutcome;
  failure: Failure | null;
}

/** What a runner's process tells the supervisor. Files take turns, and so do tests. */
export type Message =
  /** A file starts to load. What goes wrong outside its tests is blamed on it, until `leave`. */
  | { kind: 'load'; file: string }
  /** The set-up of a group of tests starts, in a file that was loaded earlier. */
  | { kind: 'enter'; file: string }
  | { kind: 'leave' }
  | { kind: 'unloaded'; file: string; failure: Failure }
  | { kind: 'found'; ids: string[] }
  | { kind: 'begin'; id: string }
  | ({ kind: 'result'; id: string; seconds: number } & Ending)
  | { kind: 'wildcard'; id: string }
  | { kind: 'done' };

/** A line of the file of hits: the probes that ran for an owner, or the shared set-up that a test used. */
export type Hits = { owner: string; probes: number[] } | { owner: string; fixtures: string[] };

// Bound now, because tests replace such things.
const create = createHmac;
const { update, digest } = Object.getPrototypeOf(create('sha256', '')) as ReturnType<typeof createHmac>;
const { apply } = Reflect;

export function sign(key: string, text: string): string {
  const mac = create('sha256', key);
  apply(update, mac, [text]);
  return apply(digest, mac, ['hex']) as string;
}
