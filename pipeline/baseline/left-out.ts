import { groupBy } from '../../collections.js';
import type { BaselineRecord } from '../../dataset/repository.js';
import { describeProblem, type TestResult } from '../../extractors/test-run.js';

export type LeftOut = BaselineRecord['left_out'][number];

const NETWORK =
  /network is unreachable|name resolution|name or service not known|gaierror|max retries exceeded/i;

/** Why a test, or a whole file, is never graded after the first run. */
export function leftOutAtFirst(test: string, result: TestResult | undefined): LeftOut {
  if (!result) return { test, kind: 'not-run', reason: 'the run ended before it' };
  const reason = describeProblem(result.problem);
  if (result.outcome === 'skipped') return { test, kind: 'skipped', reason };
  if (result.outcome === 'xfailed' || result.outcome === 'xpassed') {
    return { test, kind: 'expected-to-fail', reason: 'it is marked as expected to fail' };
  }
  if (result.problem?.type === 'Hang') return { test, kind: 'hanging', reason };
  if (result.problem?.type === 'Crash') return { test, kind: 'crashing', reason };
  return { test, kind: NETWORK.test(reason) ? 'needing-network' : 'failing', reason };
}

/** The same for a test that had passed before. */
export function leftOutLater(test: string, result: TestResult | undefined): LeftOut {
  return result
    ? {
        test,
        kind: 'flaky',
        reason: `it passes in some runs and not in others (${describeProblem(result.problem)})`,
      }
    : { test, kind: 'unstable-id', reason: 'its id changes from run to run' };
}

/** Counts by kind. A test that hangs or crashes is named, since it costs time in every run. */
export function summarise(leftOut: readonly LeftOut[]): string {
  const counts = [...groupBy(leftOut, ({ kind }) => kind)].map(([kind, group]) => {
    const names =
      kind === 'hanging' || kind === 'crashing' ? ` (${group.map(({ test }) => test).join(', ')})` : '';
    return `${group.length} ${kind.replaceAll('-', ' ')}${names}`;
  });
  return counts.join(', ');
}
