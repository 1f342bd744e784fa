import type { Result } from '../run/result.js';

type Scores = Pick<Result, 'instance_id' | 'n_attempt' | 'digest' | 'status' | 'reward' | 'seconds'>;

/**
 * A result's messages and test ids quote the hidden tests, and a solution that reads those tests can raise
 * their text. Fields are picked, not dropped, so that a new one stays out.
 */
export function scoresOf({ instance_id, n_attempt, digest, status, reward, seconds }: Result): Scores {
  return { instance_id, n_attempt, digest, status, reward, seconds };
}
