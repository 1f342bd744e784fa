import type { Gate, TaskFiles } from '../../dataset/schema/task.js';
import type { TestId } from '../../dataset/schema/test-id.js';
import { type LineRanges, passed, type TestRun } from '../../extractors/seam/test-run.js';
import { applyPatch } from '../../tree/patch.js';
import { editsBetween } from '../../tree/tree.js';
import { VARIATIONS } from '../baseline/variations.js';
import { blame, type GateSetup } from './setup.js';

export type Patches = Pick<TaskFiles, 'goldPatch' | 'testsPatch'>;

export function runOnSource(
  { tests, trees, limits }: GateSetup,
  listed: readonly TestId[],
  watch?: LineRanges,
): Promise<TestRun> {
  return tests.run(trees.solved, {
    limits,
    only: listed,
    onlyListed: true,
    variation: VARIATIONS.gate,
    watch,
  });
}

/** Applies the patches with git, as a user would, and names the files that differ from the source. */
export async function findUnrestored(
  { trees }: GateSetup,
  { goldPatch, testsPatch }: Patches,
): Promise<string[]> {
  const withTests = await applyPatch(trees.workspace, testsPatch);
  const solved = await applyPatch(withTests, goldPatch);
  return [...editsBetween(withTests, trees.withTests).keys(), ...editsBetween(solved, trees.solved).keys()];
}

export function judgeGold(listed: readonly TestId[], run: TestRun, unrestored: readonly string[]): Gate {
  if (unrestored.length > 0)
    return { status: 'failed', summary: `the patches do not restore ${unrestored[0]}`, files: unrestored };
  if (run.status === 'timed-out')
    return { status: 'inconclusive', summary: 'the tests did not finish on the source' };
  const failing = listed.filter((test) => !passed(run, test));
  if (failing.length > 0)
    return { status: 'failed', ...blame(run, failing, 'did not pass with the gold patch') };
  return {
    status: 'passed',
    summary: `the patches restore the source, where ${listed.length} tests pass on their own`,
    passed: listed.length,
  };
}
