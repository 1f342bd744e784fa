import { countFunctions, type TestId } from '../../dataset/schema/test-id.js';
import type { Baseline } from '../baseline/baseline.js';
import type { LeftOut } from '../baseline/left-out.js';
import { exclusionsAmong } from '../baseline/left-out.js';
import { refuse } from '../select/refusal.js';
import type { Verdicts } from './waves.js';

export interface SteadyVerdicts extends Verdicts {
  /** The baseline, with the flaky tests left out. */
  record: Baseline['record'];
}

/** Takes the tests that flipped during one task's gates out of the baseline and of every task. */
export function dropFlaky(verdicts: Verdicts, { record }: Baseline, minTests: number): SteadyVerdicts {
  const isSteady = (test: TestId): boolean => !verdicts.flaky.has(test);
  const flipped = [...verdicts.flaky]
    .sort()
    .map((test): LeftOut => ({ test, kind: 'flaky', reason: 'it passes in some runs and not in others' }));
  const all = verdicts.verified.map((task) => ({
    ...task,
    excluded: [...exclusionsAmong(task.hidden, flipped), ...task.excluded],
    lists: {
      failToPass: task.lists.failToPass.filter(isSteady),
      hiddenPassToPass: task.lists.hiddenPassToPass.filter(isSteady),
      visiblePassToPass: task.lists.visiblePassToPass.filter(isSteady),
    },
  }));
  const starved = all.filter(({ lists }) => countFunctions(lists.failToPass) < minTests);
  const refusal = refuse('too-few-tests', 'too many of its tests turned out to be flaky');
  return {
    ...verdicts,
    verified: all.filter((task) => !starved.includes(task)),
    refused: [...verdicts.refused, ...starved.map(({ candidate }) => ({ candidate, refusal }))],
    record: {
      ...record,
      stable_tests: record.stable_tests - flipped.length,
      left_out: [...record.left_out, ...flipped],
    },
  };
}
