import type { TestId } from '../../dataset/schema/test-id.js';
import { allEnded } from '../../execution/context.js';
import type { Candidate } from '../select/candidate.js';
import { pickDistinct, Taken } from '../select/overlap.js';
import { type Refusal, refuse } from '../select/refusal.js';
import type { Verified } from './run-gates.js';
import type { Verdict } from './verify.js';

export interface Verdicts {
  verified: Verified[];
  refused: { candidate: Candidate; refusal: Refusal }[];
  flaky: Set<TestId>;
}

export interface WaveOptions {
  maxTasks: number;
  verify(candidate: Candidate): Promise<Verdict>;
  onCount(done: number, total: number): void;
}

/**
 * Verifies the best candidates that do not repeat one another, then those that a refusal has made room for.
 * A wave is chosen before any of it runs, so the result does not depend on which job ends first.
 */
export async function verifyInWaves(ranked: readonly Candidate[], options: WaveOptions): Promise<Verdicts> {
  const verdicts: Verdicts = { verified: [], refused: [], flaky: new Set() };
  const taken = (): Candidate[] => verdicts.verified.map(({ candidate }) => candidate);
  let waiting = ranked;
  let [done, total] = [0, 0];

  for (;;) {
    const wave = pickDistinct(waiting, taken(), options.maxTasks - verdicts.verified.length);
    if (wave.length === 0) break;
    waiting = waiting.filter((candidate) => !wave.includes(candidate));
    total += wave.length;
    options.onCount(done, total);

    const results = await allEnded(
      wave.map(async (candidate) => {
        const verdict = await options.verify(candidate);
        options.onCount(++done, total);
        return { candidate, ...verdict };
      }),
    );
    const chosen = new Taken(taken());
    for (const { candidate, outcome, flaky } of results) {
      for (const test of flaky) verdicts.flaky.add(test);
      // A repair may have changed it since it was picked.
      const result =
        outcome.status === 'verified' ? (findRepeat(outcome.candidate, chosen) ?? outcome) : outcome;
      if (result.status === 'verified') {
        verdicts.verified.push(result);
        chosen.add(result.candidate);
      } else verdicts.refused.push({ candidate, refusal: result });
    }
  }
  verdicts.refused.push(...passOver(waiting, taken()));
  return verdicts;
}

/** Says why the candidates that were never tried were not. */
export function passOver(candidates: readonly Candidate[], taken: readonly Candidate[]): Verdicts['refused'] {
  const chosen = new Taken(taken);
  return candidates.map((candidate) => ({
    candidate,
    refusal: findRepeat(candidate, chosen) ?? refuse('max-tasks', 'better candidates filled --max-tasks'),
  }));
}

function findRepeat(candidate: Candidate, taken: Taken): Refusal | undefined {
  const other = taken.repeatedBy(candidate);
  return other && refuse('overlap', `it shares most of its lines with ${other.name}`);
}
