import { sum } from '../../base/collections.js';
import type { Result } from '../run/result.js';

/** What a run's attempts cost their agent. Each figure is over the attempts that report it, and null where none does. */
export interface Spending {
  cost_usd: number | null;
  /** Failed attempts are paid for too. Null also where nothing is resolved. */
  cost_per_resolved_usd: number | null;
  /** Means for one attempt. */
  per_attempt: Record<Measure, number | null>;
  /** The attempts that count in the scores, but in neither cost. */
  unpriced_attempts: number;
}

type Measure = 'cost_usd' | 'input_tokens' | 'output_tokens' | 'seconds';

/** Leaves errors out, as the scores do. */
export function spendingOf(results: readonly Result[]): Spending {
  const counted = results.filter(({ status }) => status !== 'error');
  function reported(measure: Measure): { attempts: Result[]; total: number | null } {
    const attempts = counted.filter(({ usage }) => typeof usage?.[measure] === 'number');
    const total = sum(attempts.map(({ usage }) => usage?.[measure] ?? 0));
    // An agent that does not know its model's price reports zero.
    return total > 0 ? { attempts, total } : { attempts: [], total: null };
  }
  function meanOf(measure: Measure): number | null {
    const { attempts, total } = reported(measure);
    return total && total / attempts.length;
  }
  const { attempts: priced, total } = reported('cost_usd');
  const resolved = priced.filter(({ status }) => status === 'resolved').length;
  return {
    cost_usd: total,
    cost_per_resolved_usd: total && resolved ? total / resolved : null,
    per_attempt: {
      cost_usd: meanOf('cost_usd'),
      input_tokens: meanOf('input_tokens'),
      output_tokens: meanOf('output_tokens'),
      seconds: meanOf('seconds'),
    },
    unpriced_attempts: counted.length - priced.length,
  };
}
