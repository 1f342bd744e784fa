import type { RunRecord } from '../run/settings.js';

/** An attempt that has no patch to grade. It is `missing`, unless it has another status. */
export interface NoSolution {
  kind: 'missing';
  status?: 'error' | 'not-applied';
  reason?: string;
}

/** The attempts at a task that a run asked for, and has no prediction of, by their numbers. */
export function unanswered(
  record: RunRecord,
  id: string,
  answered: readonly number[],
): [number, NoSolution][] {
  // Older runs do not say how many.
  const asked = record.attempts?.[id] ?? (id in record.digests && answered.length === 0 ? 1 : 0);
  return Array.from({ length: asked }, (_, index) => index + 1)
    .filter((number) => !answered.includes(number))
    .map((number) => {
      const error = record.errors?.find(
        ({ instance_id, n_attempt }) => instance_id === id && n_attempt === number,
      );
      const reason = error && `${error.reason}\nRun "featcarve infer" again to retry it.`;
      return [number, reason ? { kind: 'missing', status: 'error', reason } : { kind: 'missing' }];
    });
}
