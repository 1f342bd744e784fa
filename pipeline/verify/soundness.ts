import type { Task } from '../../dataset/schema/task.js';
import type { TestId } from '../../dataset/schema/test-id.js';
import { passed, type TestRun } from '../../extractors/seam/test-run.js';
import { diffTrees } from '../../tree/patch.js';
import type { Analysis, Cut } from '../analyse/analysis.js';
import { judgeFailToPass, runWithoutFeature } from '../gates/fail-to-pass.js';
import { findUnrestored, judgeGold, type Patches, runOnSource } from '../gates/gold.js';
import { type GateSetup, hiddenTests, type TestLists } from '../gates/setup.js';
import { StubRuns } from '../gates/stub.js';
import { isCallable, type Node } from '../graph/graph.js';
import { functionRanges } from '../statement/evidence/observe.js';
import { sortHidden } from './lists.js';
import { learnFromSource } from './repair.js';
import { type RetryableRefusal, refusedBy } from './retryable-refusal.js';
import type { VisibleTests } from './visible.js';

/** The runs which show that the hidden tests fail without the feature and pass with it. */
export interface Soundness {
  status: 'sound';
  patches: Patches;
  lists: TestLists;
  /** How many stable tests stay in the workspace, and are not graded. */
  unlisted: number;
  excluded: Task['excluded'];
  before: TestRun;
  stubs: StubRuns;
  /** On the source, with the lines that each test ran. */
  after: TestRun;
}

export async function proveSound(
  analysis: Analysis,
  setup: GateSetup,
  { candidate, hiding, unfit }: Cut,
  visible: VisibleTests,
): Promise<Soundness | RetryableRefusal> {
  const { graph } = analysis;
  const { trees } = setup;
  const hidden = hiding.tests.flatMap(({ stableCases }) => stableCases).filter((test) => !unfit.has(test));
  const before = await runWithoutFeature(setup, hidden);
  const { excluded, ...sorted } = sortHidden(graph, candidate, hidden, before);
  const lists = { ...sorted, visiblePassToPass: visible.tests };
  const failToPass = judgeFailToPass(lists, before);
  if (failToPass.status !== 'passed') return refusedBy('fail_to_pass', failToPass);

  const stubs = await tryStubs(analysis, setup, [...candidate.removed].filter(isCallable), lists.failToPass);
  const stub = await stubs.judge(lists.failToPass);
  if (stub.status !== 'passed') return refusedBy('stub', stub);

  const patches = {
    goldPatch: await diffTrees(trees.withTests, trees.solved),
    testsPatch: await diffTrees(trees.workspace, trees.withTests),
  };
  // The baseline shows that the whole suite passes on the source, but a part of it may fail alone.
  const alone = hiddenTests(lists);
  const failedIn = (run: TestRun): TestId[] => alone.filter((test) => !passed(run, test));
  const watched = await runOnSource(setup, alone, functionRanges(candidate.removed));
  // Being watched is slow, and upsets a test of tracing or timing.
  const after =
    failedIn(watched).length === 0
      ? watched
      : { ...(await runOnSource(setup, alone)), coverage: watched.coverage };
  const gold = judgeGold(alone, after, await findUnrestored(setup, patches));
  if (gold.status !== 'passed') {
    const failed = after.status === 'finished' ? failedIn(after) : [];
    return refusedBy('gold', gold, await learnFromSource(setup, failed, new Set(hidden)));
  }
  return { status: 'sound', patches, lists, unlisted: visible.unlisted, excluded, before, stubs, after };
}

/**
 * A function that some import runs stays real at first, since a test that cannot be loaded catches no stub. But
 * the import may be of one script or test file, so where that leaves too little to catch, all become stubs.
 */
async function tryStubs(
  { graph: { codebase }, settings: { minTests } }: Analysis,
  setup: GateSetup,
  removed: readonly Node[],
  failToPass: readonly TestId[],
): Promise<StubRuns> {
  const request = { codebase, functions: removed.map(({ id }) => id), failToPass, minTests };
  const kept = removed
    .filter((node) => node.ranOnImportOf.size > 0 || node.ranOutsideTests)
    .map(({ id }) => id);
  const stubs = new StubRuns(setup, { ...request, kept });
  return kept.length === 0 || (await stubs.areEnough())
    ? stubs
    : new StubRuns(setup, { ...request, kept: [] });
}
