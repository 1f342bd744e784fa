import { lookUp } from '../../base/collections.js';
import type { TestId } from '../../dataset/schema/test-id.js';
import type { InSlot } from '../../execution/slots.js';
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
  inSlot: InSlot;
  verify(candidate: Candidate): Promise<Verdict>;
  /** Hears of each verdict that counts. */
  onVerdict(verdict: Verdict): Promise<void>;
  onCount(done: number, total: number): void;
}

/**
 * Verifies the best candidates that do not repeat one another, then those that a refusal has made room for.
 * Each wave follows from the verdicts of those before it, so the result does not depend on which job ends first.
 * A free slot does not wait for them: it takes a candidate that will be needed if the rest all pass.
 */
export async function verifyInWaves(ranked: readonly Candidate[], options: WaveOptions): Promise<Verdicts> {
  const known = new Map<Candidate, Verdict>();
  const [started, announced] = [new Set<Candidate>(), new Set<Candidate>()];
  const jobs: Promise<void>[] = [];
  let { waves } = planWaves(ranked, options.maxTasks, known);

  function startMissing(): void {
    const wanted = waves.flat();
    options.onCount(wanted.filter((candidate) => known.has(candidate)).length, wanted.length);
    for (const candidate of wanted.filter((each) => !started.has(each))) {
      started.add(candidate);
      jobs.push(options.inSlot(() => verifyIfWanted(candidate)).then(announce));
    }
  }

  async function verifyIfWanted(candidate: Candidate): Promise<void> {
    if (!waves.some((wave) => wave.includes(candidate))) return void started.delete(candidate);
    const verdict = await options.verify(candidate);
    known.set(candidate, verdict);
    const isAsPlanned = verdict.outcome.status === 'verified' && verdict.outcome.candidate === candidate;
    if (!isAsPlanned) ({ waves } = planWaves(ranked, options.maxTasks, known));
    startMissing();
  }

  async function announce(): Promise<void> {
    const open = waves.findIndex((wave) => wave.some((candidate) => !known.has(candidate)));
    for (const candidate of waves.slice(0, open < 0 ? undefined : open + 1).flat()) {
      if (!known.has(candidate) || announced.has(candidate)) continue;
      announced.add(candidate);
      await options.onVerdict(lookUp(known, candidate));
    }
  }

  startMissing();
  // A job may add more.
  for (let ended = 0; ended < jobs.length; ) ended = (await Promise.allSettled(jobs)).length;
  await Promise.all(jobs);
  return planWaves(ranked, options.maxTasks, known).verdicts;
}

/** The waves that follow if every candidate without a verdict passes as it is. */
function planWaves(
  ranked: readonly Candidate[],
  maxTasks: number,
  known: ReadonlyMap<Candidate, Verdict>,
): { waves: Candidate[][]; verdicts: Verdicts } {
  const verdicts: Verdicts = { verified: [], refused: [], flaky: new Set() };
  const [waves, taken]: [Candidate[][], Candidate[]] = [[], []];
  let waiting = ranked;

  for (;;) {
    const wave = pickDistinct(waiting, taken, maxTasks - taken.length);
    if (wave.length === 0) break;
    waves.push(wave);
    waiting = waiting.filter((candidate) => !wave.includes(candidate));
    const chosen = new Taken(taken);
    for (const candidate of wave) {
      const { outcome, flaky = [] } = known.get(candidate) ?? {};
      for (const test of flaky) verdicts.flaky.add(test);
      // A repair may have changed it since it was picked.
      const carved = outcome?.status === 'verified' ? outcome.candidate : candidate;
      const refusal = outcome?.status === 'refused' ? outcome : findRepeat(carved, chosen);
      if (refusal) {
        verdicts.refused.push({ candidate, refusal });
        continue;
      }
      if (outcome?.status === 'verified') verdicts.verified.push(outcome);
      taken.push(carved);
      chosen.add(carved);
    }
  }
  verdicts.refused.push(...passOver(waiting, taken));
  return { waves, verdicts };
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
