import type { TestTimes } from '../../dataset/schema/repository.js';
import type { TestId } from '../../dataset/schema/test-id.js';
import { isHang, type TestResult, type TestRun } from '../../extractors/seam/test-run.js';

/** Limits are ten times a test's own time. Faster tests than this share one limit, which is short enough. */
const SLOW_SECONDS = 1;
const WORTH_A_RUN_SECONDS = 3;
/** Gives any test three times what the slowest took. */
const FEARED_SHARE = 0.3;

type Timed = Pick<TestRun, 'status' | 'results'>;

/**
 * Tells the slow tests from the others. A test may be slow only because it is the first to need a database or a
 * large import, and in a part of the suite another test is first. So the others are timed without the slow ones.
 * Where that is not worth a run, each of them is given enough for what a slow one did.
 */
export async function measureTimes(
  stable: readonly TestId[],
  runs: readonly Timed[],
  runOnly?: (tests: TestId[]) => Promise<Timed>,
): Promise<TestTimes | undefined> {
  const resultsOf = (test: TestId, from: readonly Timed[]): TestResult[] =>
    from.flatMap(({ results }) => results.get(test) ?? []).filter((result) => !isHang(result));
  const slow = new Map(
    stable
      .map((test) => [test, longest(resultsOf(test, runs).map(({ seconds }) => seconds))] as const)
      .filter(([, seconds]) => seconds > SLOW_SECONDS),
  );
  if (slow.size === 0) return undefined;

  const others = stable.filter((test) => !slow.has(test));
  const isWorthARun = runOnly && longest([...slow.values()]) > WORTH_A_RUN_SECONDS;
  const alone = isWorthARun && others.length > 0 ? [await runOnly(others)] : [];
  if (alone.some(({ status }) => status !== 'finished')) return undefined;
  const results = others.flatMap((test) => resultsOf(test, [...runs, ...alone]));
  const feared = isWorthARun ? [] : [...slow.keys()].flatMap((test) => resultsOf(test, runs));
  const longestOf = (part: (result: TestResult) => number): number =>
    longest([...results.map(part), ...feared.map((result) => FEARED_SHARE * part(result))]);
  return {
    call_seconds: longestOf(({ callSeconds = 0 }) => callSeconds),
    fixture_seconds: longestOf(({ seconds, callSeconds = 0 }) => seconds - callSeconds),
    slow: Object.fromEntries(slow),
  };
}

function longest(seconds: readonly number[]): number {
  return Number(seconds.reduce((most, each) => Math.max(most, each), 0).toFixed(3));
}
