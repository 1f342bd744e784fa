import type { Gate } from '../../dataset/schema/task.js';
import type { TestId } from '../../dataset/schema/test-id.js';
import { passed, type TestRun } from '../../extractors/seam/test-run.js';
import { blame, type GateSetup, type TestLists } from './setup.js';

export function runWithoutFeature(
  { tests, trees, limits }: GateSetup,
  hidden: readonly TestId[],
): Promise<TestRun> {
  return tests.run(trees.withTests, { limits, only: hidden });
}

export function judgeFailToPass({ failToPass, hiddenPassToPass }: TestLists, run: TestRun): Gate {
  if (run.status === 'timed-out')
    return { status: 'inconclusive', summary: 'the hidden tests did not finish' };
  if (failToPass.length === 0)
    return { status: 'failed', summary: 'every hidden test passes without the feature' };

  const passing = failToPass.filter((test) => passed(run, test));
  if (passing.length > 0) return { status: 'failed', ...blame(run, passing, 'passed without the feature') };
  const failing = hiddenPassToPass.filter((test) => !passed(run, test));
  if (failing.length > 0)
    return { status: 'failed', ...blame(run, failing, 'is listed as passing before, and did not') };

  const unloaded = failToPass.filter((test) => !run.results.has(test)).length;
  return {
    status: 'passed',
    summary: `${failToPass.length} tests fail without the feature, ${unloaded} of them when their file is loaded`,
    failed: failToPass.length,
    failed_on_load: unloaded,
  };
}
