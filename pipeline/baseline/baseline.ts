import type { BaselineRecord, TestTimes } from '../../dataset/schema/repository.js';
import type { TestId } from '../../dataset/schema/test-id.js';
import type { InSlot } from '../../execution/slots.js';
import {
  describeProblem,
  isHang,
  passed,
  type RunTests,
  resultOf,
  type SuiteSize,
  type TestRun,
  type TestRunner,
  type TimeLimits,
} from '../../extractors/seam/test-run.js';
import type { Tree } from '../../tree/tree.js';
import { type LeftOut, leftOutAtFirst, leftOutLater } from './left-out.js';
import { SuiteError } from './suite-error.js';
import { isLargeSuite, LARGEST_SMALL_SUITE } from './suite-size.js';
import { measureTimes } from './times.js';
import { traceShards } from './trace-shards.js';
import { VARIATIONS } from './variations.js';

/** How the untouched suite behaves. */
export interface Baseline {
  traced: TestRun;
  /** The tests that passed in every run, in the suite's order. A large suite has had only one. */
  stable: TestId[];
  /** Files that cannot be loaded. Later runs skip them, since some hang. */
  unloadable: string[];
  record: BaselineRecord;
}

/** Leaving a test out can break one that relied on it, so the rest run again until they all pass. */
const MAX_RERUNS = 6;

export interface BaselineOptions {
  /** Lends the `--jobs` slots. Without it the caller holds one, and no suite is traced in shards. */
  inSlot?: InSlot;
  onTraced?(run: TestRun): void;
  /** The traced run is the first. */
  onCount?(run: number, done: number, total: number): void;
}

export async function measureBaseline(
  tests: TestRunner,
  tree: Tree,
  limits: TimeLimits,
  { inSlot, onTraced, onCount }: BaselineOptions = {},
): Promise<Baseline> {
  const listAbove = inSlot && process.env.FEATCARVE_SHARDS !== '0' ? LARGEST_SMALL_SUITE : undefined;
  const start = (): Promise<{ first: TestRun; baseline?: Baseline }> =>
    tests.repeatedly(tree, async (runSilently) => {
      let number = 0;
      const run: RunTests = (request) =>
        runSilently({ ...request, onCount: onCount?.bind(undefined, ++number) });
      const first = await traceSuite(run, limits, listAbove);
      if (isLargeSuite(first)) return { first };
      onTraced?.(first);
      return { first, baseline: await runAgain(first, run, limits) };
    });
  const { first, baseline } = await (inSlot ? inSlot(start, true) : start());
  if (baseline) return baseline;

  const sharded = inSlot && { tests, tree, limits, inSlot, onCount: onCount?.bind(undefined, 1) };
  const traced =
    sharded && first.results.size === 0 ? checkFinished(await traceShards(first, sharded)) : first;
  const { stable, leftOut, unloadable } = sortTraced(traced);
  if (stable.length === 0) throw nothingPasses(leftOut, traced);
  onTraced?.(traced);
  const times = await measureTimes(stable, [traced]);
  return { traced, stable, unloadable, record: describe(traced, stable, leftOut, times) };
}

function sortTraced(traced: TestRun): Pick<Baseline, 'stable' | 'unloadable'> & { leftOut: LeftOut[] } {
  return {
    stable: [...new Set(traced.collected)].filter((test) => passed(traced, test)),
    unloadable: [...traced.uncollected.keys()],
    leftOut: [
      ...[...traced.uncollected].map(([file, result]) => leftOutAtFirst(file, result)),
      ...traced.collected
        .filter((test) => !passed(traced, test))
        .map((test) => leftOutAtFirst(test, resultOf(traced, test))),
    ],
  };
}

/** Every task grades all of a small suite, so it is shown to be stable once for them all. Their gates then run it again. */
async function runAgain(traced: TestRun, run: RunTests, limits: TimeLimits): Promise<Baseline> {
  let { stable, leftOut, unloadable } = sortTraced(traced);
  const rerun = { limits, skip: unloadable, collectAll: true };
  const runs = [traced];
  let again = traced;

  for (let variation: number = VARIATIONS.rerun, wanted = 1; variation <= MAX_RERUNS; variation++) {
    if (stable.length === 0) throw nothingPasses(leftOut, again);
    again = checkFinished(await run({ ...rerun, variation, only: stable }));
    runs.push(again);
    const unstable = stable.filter((test) => !passed(again, test));
    leftOut = [...leftOut, ...unstable.map((test) => leftOutLater(test, resultOf(again, test)))];
    stable = stable.filter((test) => passed(again, test));
    // A suite with one flaky test may have more, so it must then pass twice in a row.
    wanted = unstable.some((test) => resultOf(again, test)) ? 2 : wanted - 1;
    if (wanted <= 0 && stable.length > 0) {
      const times = await measureTimes(stable, runs, (only) => run({ ...rerun, only }));
      return { traced, stable, unloadable, record: describe(again, stable, leftOut, times) };
    }
  }
  const cause = `other tests failed in each of ${MAX_RERUNS} runs, last ${leftOut.at(-1)?.test}`;
  throw new SuiteError('too-flaky', `The suite is too flaky: ${cause}.`, again);
}

export async function traceSuite(run: RunTests, limits: TimeLimits, listAbove?: SuiteSize): Promise<TestRun> {
  const traced = checkFinished(await run({ limits, trace: true, listAbove }));
  if (traced.collected.length > 0) return traced;
  const [file, result] = [...traced.uncollected][0] ?? [];
  if (file === undefined) throw new SuiteError('no-tests', 'No tests were found.', traced);
  const cause = asSentence(`No test file could be loaded. ${file}: ${describeProblem(result?.problem)}`);
  throw new SuiteError('nothing-loads', cause, traced);
}

function checkFinished(run: TestRun): TestRun {
  if (run.status === 'finished') return run;
  if (run.status === 'timed-out')
    throw new SuiteError('unfinished', `The test suite did not finish${describeDelay(run)}.`, run);
  const cause = asSentence(`The tests could not be started: ${describeProblem(run.problem)}`);
  throw new SuiteError('not-started', cause, run);
}

function describeDelay({ collected, results, uncollected }: TestRun): string {
  const hung = [...uncollected, ...results].filter(([, result]) => isHang(result)).map(([test]) => test);
  const facts = [
    collected.length > 0
      ? `${results.size} of ${collected.length} tests were run`
      : 'its files were still being loaded',
    ...(hung.length > 0 ? [`${hung.length} hung, first ${hung[0]}`] : []),
  ];
  return `: ${facts.join(', and ')}`;
}

function nothingPasses(leftOut: readonly LeftOut[], run: TestRun): SuiteError {
  const first = leftOut.find(({ kind }) => kind !== 'skipped') ?? leftOut[0];
  const cause = asSentence(`No test passes reliably. For example, ${first?.test}: ${first?.reason}`);
  return new SuiteError('nothing-passes', cause, run);
}

/** A project's own message may have its full stop already. */
function asSentence(text: string): string {
  return text.replace(/\.?$/, '.');
}

function describe(
  run: TestRun,
  stable: readonly TestId[],
  leftOut: LeftOut[],
  times: TestTimes | undefined,
): BaselineRecord {
  const slowest = [...run.results.values()].reduce((most, { seconds }) => Math.max(most, seconds), 0);
  return {
    format: 1,
    seconds: Number(run.seconds.toFixed(2)),
    slowest_test_seconds: Number(slowest.toFixed(3)),
    stable_tests: stable.length,
    left_out: leftOut,
    ...(times && { test_times: times }),
  };
}
