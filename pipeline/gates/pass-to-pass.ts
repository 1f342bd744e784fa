import type { Gate } from '../../dataset/schema/task.js';
import type { TestId } from '../../dataset/schema/test-id.js';
import {
  describeProblem,
  emptyRun,
  lacksCases,
  passed,
  type TestRun,
} from '../../extractors/seam/test-run.js';
import { VARIATIONS } from '../baseline/variations.js';
import { blame, type GateSetup } from './setup.js';

/** The run stops after this many failures, which are enough to repair the cut from. */
const MAX_FAILURES = 50;

/** Loads every test file, whatever is listed, except those that could not be loaded before the cut either. */
export async function runWorkspace(
  { tests, trees, limits }: GateSetup,
  listed: readonly TestId[],
  unloadable: readonly string[],
  onlyListed = false,
): Promise<TestRun> {
  if (trees.workspace.size === 0 && listed.length === 0) return emptyRun();
  const request = {
    ...{ limits, only: listed, skip: unloadable, collectAll: true, variation: VARIATIONS.gate },
    ...{ stopAfterFailures: MAX_FAILURES, stopAtHang: true, stopIfUnloaded: true },
  };
  const run = await tests.run(trees.workspace, { ...request, onlyListed });
  const isGreen = run.uncollected.size === 0 && [...run.results.keys()].every((test) => passed(run, test));
  return onlyListed && isGreen && lacksCases(run, listed) ? tests.run(trees.workspace, request) : run;
}

export function judgePassToPass(listed: readonly TestId[], run: TestRun): Gate {
  if (run.status === 'timed-out')
    return { status: 'inconclusive', summary: "the workspace's tests did not finish" };
  if (run.status === 'crashed') {
    return {
      status: 'failed',
      summary: `the workspace's tests do not start (${describeProblem(run.problem)})`,
    };
  }
  const [file, result] = [...run.uncollected][0] ?? [];
  if (result)
    return { status: 'failed', summary: `${file} no longer loads (${describeProblem(result.problem)})` };

  const unpassed = listed.filter((test) => !passed(run, test));
  if (unpassed.length > 0) {
    const broken = findBroken(listed, run);
    return {
      status: 'failed',
      ...blame(run, broken.length > 0 ? broken : unpassed, 'did not pass on the workspace'),
    };
  }
  return {
    status: 'passed',
    summary: `${listed.length} visible tests pass on the workspace`,
    passed: listed.length,
  };
}

/** The tests that failed or are gone, without those that the run did not reach before it stopped. */
export function findBroken(listed: readonly TestId[], run: TestRun): TestId[] {
  const collected = new Set(run.collected);
  return listed.filter((test) => !passed(run, test) && (run.results.has(test) || !collected.has(test)));
}
