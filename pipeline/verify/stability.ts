import { isDeepStrictEqual } from 'node:util';
import type { TestId } from '../../dataset/schema/test-id.js';
import { passed, type RunRequest, resultOf, type TestRun } from '../../extractors/seam/test-run.js';
import type { Tree } from '../../tree/tree.js';
import type { Analysis } from '../analyse/analysis.js';
import type { Baseline } from '../baseline/baseline.js';
import { isLargeSuite } from '../baseline/suite-size.js';
import { VARIATIONS } from '../baseline/variations.js';
import { judgeGold } from '../gates/gold.js';
import { findBroken } from '../gates/pass-to-pass.js';
import { type GateSetup, hiddenTests, type TestLists } from '../gates/setup.js';
import { learnFromSource } from './repair.js';
import { type RetryableRefusal, refusedBy } from './retryable-refusal.js';

/** Whether a task lists only a part of the suite, or a part that has run only once. */
export function isPartial({ baseline }: Analysis, { unlisted }: { unlisted: number }): boolean {
  return unlisted > 0 || isLargeSuite(baseline.traced);
}

/**
 * Runs a task's tests on the source as the grader will, where the baseline has not run them in that company.
 * Those of a large suite then run again with what they left behind, unless that is known to be nothing.
 */
export async function findUnstable(
  { baseline }: Analysis,
  setup: GateSetup,
  lists: TestLists,
): Promise<RetryableRefusal | undefined> {
  const listed = [...hiddenTests(lists), ...lists.visiblePassToPass];
  const request = requestFor(listed, setup, baseline);
  const runs = await setup.tests.repeatedly(setup.trees.solved, async (run): Promise<TestRun[]> => {
    const isLarge = isLargeSuite(baseline.traced);
    const first = await run({
      ...request,
      collectAll: true,
      variation: VARIATIONS.rerun,
      listsLeftovers: isLarge,
    });
    const isGreen = listed.every((test) => passed(first, test));
    if (!isLarge || !isGreen || first.leftovers?.length === 0) return [first];
    return [first, await run({ ...request, variation: VARIATIONS.gate })];
  });
  return refusalAfter(runs, setup, listed, hiddenTests(lists));
}

/** The cut is not to blame for visible tests that fail in the same company without it. */
export async function findFailingAnyway(
  { baseline }: Analysis,
  setup: GateSetup,
  visible: readonly TestId[],
  onWorkspace: TestRun,
): Promise<RetryableRefusal | undefined> {
  const { solved, workspace } = setup.trees;
  const run = (tree: Tree, only: readonly TestId[], collectAll = false): Promise<TestRun> =>
    setup.tests.run(tree, { ...requestFor(only, setup, baseline), collectAll, variation: VARIATIONS.gate });

  // A run of those that failed is far quicker than one of the list, and mostly settles it.
  const broken = findBroken(visible, onWorkspace);
  const alone = await run(solved, broken);
  const failsAlike = (test: TestId): boolean =>
    !passed(alone, test) &&
    isDeepStrictEqual(resultOf(alone, test)?.problem, resultOf(onWorkspace, test)?.problem);
  if (broken.every(failsAlike)) return refusalAfter([alone], setup, broken, []);
  const withCut = broken.every((test) => passed(alone, test)) && (await run(workspace, broken));
  if (withCut && !broken.some((test) => passed(withCut, test))) return undefined;
  return refusalAfter([await run(solved, visible, true)], setup, visible, []);
}

function requestFor(only: readonly TestId[], { limits }: GateSetup, { unloadable }: Baseline): RunRequest {
  return { limits, only, onlyListed: true, skip: unloadable };
}

async function refusalAfter(
  runs: readonly TestRun[],
  setup: GateSetup,
  listed: readonly TestId[],
  hidden: readonly TestId[],
): Promise<RetryableRefusal | undefined> {
  const gold = runs.map((run) => judgeGold(listed, run, [])).find(({ status }) => status !== 'passed');
  if (!gold) return undefined;
  if (runs.some(({ status }) => status !== 'finished')) return refusedBy('gold', gold);
  const failed = listed.filter((test) => !runs.every((run) => passed(run, test)));
  return refusedBy('gold', gold, await learnFromSource(setup, failed, new Set(hidden)));
}
