import type { GateName } from '../../dataset/schema/task.js';

/** The codes that refusals are counted by. docs/extraction.md explains each. */
export type RefusalReason =
  | 'too-small'
  | 'too-large'
  | 'too-few-tests'
  | 'too-central'
  | 'too-old'
  | 'mostly-untested'
  | 'whole-project'
  | 'needed-at-import'
  | 'entangled-tests'
  | 'overlap'
  | 'max-tasks'
  | 'invalid-cut'
  | 'not-movable'
  | GateName;

export interface Refusal {
  status: 'refused';
  reason: RefusalReason;
  detail: string;
}

export function refuse(reason: RefusalReason, detail: string): Refusal {
  return { status: 'refused', reason, detail };
}
