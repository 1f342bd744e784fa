import type { BaselineRecord } from '../../dataset/schema/repository.js';
import type { TestId } from '../../dataset/schema/test-id.js';
import {
  describeProblem,
  isHang,
  passed,
  type RunTests,
  resultOf,
  type TestRun,
  type TestRunner,
  type TimeLimits,
} from '../../extractors/seam/test-run.js';
import type { Tree } from '../../tree/tree.js';
import { type LeftOut, leftOutAtFirst, leftOutLater } from './left-out.js';
import { SuiteError } from './suite-error.js';
import { measureTimes } from './times.js';

/** How the untouched suite behaves. */
export interface Baseline {
  traced: TestRun;
  /** The tests that passed in every run, in the suite's order. */
  stable: TestId[];
  /** Files that cannot be loaded. Later runs skip them, since some hang. */
  unloadable: string[];
  record: BaselineRecord;
}

/** Leaving a test out can break one that relied on it, so the rest run again until they all pass. */
const CLEAN_RERUNS = 2;
const MAX_RERUNS = 6;

export interface BaselineListener {
  onTraced?(run: TestRun): void;
  /** The traced run is the first. */
  onCount?(run: number, done: number, total: number): void;
}

export function measureBaseline(
  tests: TestRunner,
  tree: Tree,
  limits: TimeLimits,
  { onTraced, onCount }: BaselineListener = {},
): Promise<Baseline> {
  return tests.repeatedly(tree, async (runSilently) => {
    const runs: TestRun[] = [];
    const run: RunTests = async (request) => {
      const number = runs.length + 1;
      const result = await runSilently({ ...request, onCount: onCount?.bind(undefined, number) });
      runs.push(result);
      return result;
    };
    const traced = await traceSuite(run, limits);
    onTraced?.(traced);
    const unloadable = [...traced.uncollected.keys()];
    const leftOut = [
      ...[...traced.uncollected].map(([file, result]) => leftOutAtFirst(file, result)),
      ...traced.collected
        .filter((test) => !passed(traced, test))
        .map((test) => leftOutAtFirst(test, resultOf(traced, test))),
    ];
    let stable = [...new Set(traced.collected)].filter((test) => passed(traced, test));
    const rerun = { limits, skip: unloadable, collectAll: true };
    let again = traced;

    for (let variation = 1, clean = 0; variation <= MAX_RERUNS; variation++) {
      if (stable.length === 0) throw nothingPasses(leftOut, again);
      again = checkFinished(await run({ ...rerun, variation, only: stable }));
      const unstable = stable.filter((test) => !passed(again, test));
      leftOut.push(...unstable.map((test) => leftOutLater(test, resultOf(again, test))));
      stable = stable.filter((test) => passed(again, test));
      clean = unstable.some((test) => resultOf(again, test)) ? 0 : clean + 1;
      if (clean >= CLEAN_RERUNS && stable.length > 0) {
        const times = await measureTimes(stable, [...runs], (only) => run({ ...rerun, only }));
        const record = { ...describe(again, stable, leftOut), ...(times && { test_times: times }) };
        return { traced, stable, unloadable, record };
      }
    }
    const cause = `other tests failed in each of ${MAX_RERUNS} runs, last ${leftOut.at(-1)?.test}`;
    throw new SuiteError('too-flaky', `The suite is too flaky: ${cause}.`, again);
  });
}

export async function traceSuite(run: RunTests, limits: TimeLimits): Promise<TestRun> {
  const traced = checkFinished(await run({ limits, trace: true }));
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

function describe(run: TestRun, stable: readonly TestId[], leftOut: LeftOut[]): BaselineRecord {
  const slowest = [...run.results.values()].reduce((most, { seconds }) => Math.max(most, seconds), 0);
  return {
    format: 1,
    seconds: Number(run.seconds.toFixed(2)),
    slowest_test_seconds: Number(slowest.toFixed(3)),
    stable_tests: stable.length,
    left_out: leftOut,
  };
}
