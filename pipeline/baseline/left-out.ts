import { groupBy, sum } from '../../base/collections.js';
import type { BaselineRecord } from '../../dataset/schema/repository.js';
import { describeProblem, type TestResult, type TestRun } from '../../extractors/seam/test-run.js';

export type LeftOut = BaselineRecord['left_out'][number];

const MOST_NAMED = 20;
const MOST_FILES = 5;

const NETWORK =
  /network is unreachable|name resolution|name or service not known|gaierror|max retries exceeded|\b(ENOTFOUND|EAI_AGAIN|ENETUNREACH)\b/i;

/** Why a test, or a whole file, is never graded after the first run. */
export function leftOutAtFirst(test: string, result: TestResult | undefined): LeftOut {
  return { ...classify(test, result), ...(result?.lostTests ? { tests: result.lostTests } : {}) };
}

function classify(test: string, result: TestResult | undefined): LeftOut {
  if (!result) return { test, kind: 'not-run', reason: 'the run ended before it' };
  if (result.problem?.type === 'GivenUp') return { test, kind: 'not-run', reason: result.problem.message };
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
  if (!result) return { test, kind: 'unstable-id', reason: 'its id changes from run to run' };
  const reason = `it passes in some runs and not in others (${describeProblem(result.problem)})`;
  return { test, kind: 'flaky', reason };
}

/** Counts by kind. A test that hangs or crashes is named, since it costs time in every run. */
export function summarise(leftOut: readonly LeftOut[]): string {
  const counts = [...groupBy(leftOut, ({ kind }) => kind)].map(([kind, group]) => {
    const names = kind === 'hanging' || kind === 'crashing' ? ` (${nameSome(group)})` : '';
    return `${countLeftOut(group)} ${kind.replaceAll('-', ' ')}${names}`;
  });
  return counts.join(', ');
}

function nameSome(leftOut: readonly LeftOut[]): string {
  const names = leftOut.slice(0, MOST_NAMED).map(({ test }) => test);
  return names.join(', ') + (leftOut.length > MOST_NAMED ? ` and ${leftOut.length - MOST_NAMED} more` : '');
}

/** A file counts as the tests that it holds. */
export function countLeftOut(leftOut: readonly LeftOut[]): number {
  return sum(leftOut.map(({ tests = 1 }) => tests));
}

/** A sentence for each file that a traced run could not load, those with most tests first. */
export function describeUnloaded({ uncollected }: Pick<TestRun, 'uncollected'>): string[] {
  const inWords = (tests: number): string => (tests === 1 ? '1 test' : `${tests} tests`);
  const files = [...uncollected]
    .map(([file, { lostTests = 0, outcome, problem }]) => ({ file, lostTests, outcome, problem }))
    .filter(({ outcome, lostTests }) => outcome !== 'skipped' || lostTests > 0)
    .sort((a, b) => b.lostTests - a.lostTests);
  const sentences = files.slice(0, MOST_FILES).map(({ file, lostTests, outcome, problem }) => {
    const cause = describeProblem(problem).replace(/^(ModuleNotFoundError|Skipped): /, '');
    const loss = lostTests > 0 ? `, which loses ${inWords(lostTests)}` : '';
    return `${file} ${outcome === 'skipped' ? 'skips itself' : 'cannot be loaded'} (${cause})${loss}`;
  });
  const rest = files.slice(MOST_FILES);
  if (rest.length === 0) return sentences;
  const lost = inWords(sum(rest.map(({ lostTests }) => lostTests)));
  const more = `${rest.length} more ${rest.length === 1 ? 'file is' : 'files are'}`;
  return [...sentences, `${more} not loaded, which loses ${lost}`];
}

export function countTests({ stable_tests, left_out }: BaselineRecord): { stable: number; leftOut: number } {
  return { stable: stable_tests, leftOut: countLeftOut(left_out) };
}

/** The entries for a task's `excluded`: those of its hidden tests that are never graded. */
export function exclusionsAmong(
  hidden: ReadonlySet<string>,
  leftOut: BaselineRecord['left_out'],
): { test: string; reason: string }[] {
  return leftOut.filter(({ test }) => hidden.has(test)).map(({ test, reason }) => ({ test, reason }));
}
