import type { Gate, VariantFiles } from '../../dataset/schema/task.js';
import type { TestId } from '../../dataset/schema/test-id.js';
import { passed, type TestRun } from '../../extractors/seam/test-run.js';
import { applyPatch } from '../../tree/patch.js';
import type { Tree } from '../../tree/tree.js';
import { blame, type GateSetup } from './setup.js';

/** Some tests, and how they did with the original solution under the new names. */
interface Attempt {
  tests: readonly TestId[];
  run: TestRun;
}

export interface RecallRuns {
  /** The hidden tests. */
  twisted: Attempt;
  /** The same tests without the twists. */
  control: Attempt;
}

export type Recalled = Pick<VariantFiles, 'recallPatch' | 'controlPatch'> & {
  controlTests: readonly TestId[];
};

export async function runRecalled(
  { tests, source, limits }: Omit<GateSetup, 'trees'> & { source: Tree },
  { recallPatch, controlPatch, controlTests }: Recalled,
  hidden: readonly TestId[],
): Promise<RecallRuns> {
  const recalled = await applyPatch(source, recallPatch);
  const untwisted = await applyPatch(recalled, controlPatch);
  return {
    twisted: { tests: hidden, run: await tests.run(recalled, { limits, only: hidden, onlyListed: true }) },
    control: {
      tests: controlTests,
      run: await tests.run(untwisted, { limits, only: controlTests, onlyListed: true }),
    },
  };
}

/** Shows that the original solution fails, and that it is the twists that make it fail, not the new names. */
export function judgeRecall({ twisted, control }: RecallRuns): Gate {
  if (twisted.run.status !== 'finished' || control.run.status !== 'finished')
    return { status: 'inconclusive', summary: 'the tests did not finish on the original solution' };
  const broken = control.tests.filter((test) => !passed(control.run, test));
  if (broken.length > 0)
    return { status: 'failed', ...blame(control.run, broken, 'fails through the new names alone') };
  if (control.tests.length === 0)
    return {
      status: 'failed',
      summary: 'no test shows that the original solution works under the new names',
    };
  const failing = twisted.tests.filter((test) => hasFailed(twisted.run, test));
  if (failing.length === 0)
    return { status: 'failed', summary: 'the original solution, under the new names, fails no hidden test' };
  return {
    status: 'passed',
    summary: `the original solution, under the new names, fails ${failing.length} of ${twisted.tests.length} hidden tests, and none without the twists`,
    failed: failing.length,
    tests: blame(twisted.run, failing, '').tests,
  };
}

/** A test that was skipped, or whose file did not load, has observed nothing. */
export function hasFailed(run: TestRun, test: TestId): boolean {
  const outcome = run.results.get(test)?.outcome;
  return outcome === 'failed' || outcome === 'error';
}
