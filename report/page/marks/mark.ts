import type { Row } from '../../data.js';

export const ACTIONS = ['accept', 'reject', 'reset'] as const;

export type Action = (typeof ACTIONS)[number];

export interface Mark {
  action: Action;
  why: string;
  /** What `curation.yaml` may hold for all that the page knows: what it held, and what commands were offered. */
  known: Action[];
  /** The `curated` of the report in which it was made. */
  curated: number;
}

/** `overtaken`: something else has been recorded since. `settled`: there is nothing to record. */
export type MarkState = 'pending' | 'overtaken' | 'settled';

type Recorded = Pick<Row, 'decision'>;

export function actionOf({ decision }: Recorded): Action {
  return decision?.decision ?? 'reset';
}

export function stateOf({ action, why, known, curated }: Mark, task: Recorded, now: number): MarkState {
  const recorded = actionOf(task);
  // A mark with no reason leaves the recorded one in place.
  const hasNewReason = action !== 'reset' && why.trim() !== '' && why !== task.decision?.why;
  if (action !== recorded || hasNewReason)
    return known.length === 0 || known.includes(recorded) ? 'pending' : 'overtaken';
  // The commands for an earlier mark may have been run since this report was made.
  return curated >= now && known.some((other) => other !== action) ? 'pending' : 'settled';
}
