import type { Result } from '../run/result.js';

type Scores = Pick<
  Result,
  'instance_id' | 'n_attempt' | 'digest' | 'status' | 'reward' | 'seconds' | 'suspicious'
>;

/**
 * A result's messages and test ids quote the hidden tests, and a solution that reads those tests can raise
 * their text. Fields are picked, not dropped, so that a new one stays out.
 */
export function scoresOf(result: Result): Scores {
  const { instance_id, n_attempt, digest, status, reward, seconds } = result;
  const suspicious = result.suspicious?.length ? ['The reasons are withheld.'] : [];
  return { instance_id, n_attempt, digest, status, reward, seconds, suspicious };
}
