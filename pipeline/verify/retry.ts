import type { TestId } from '../../dataset/schema/test-id.js';
import { passed, type TestRun } from '../../extractors/seam/test-run.js';
import { VARIATIONS } from '../baseline/variations.js';
import type { GateSetup } from '../gates/setup.js';

/** Tests that failed unexpectedly, by how they do on the untouched source with no other test around. */
export interface RetriedTests {
  passing: TestId[];
  flaky: TestId[];
  /** They need another test to have run first. */
  failing: TestId[];
}

export async function retryOnSource(
  { tests, trees, limits }: GateSetup,
  surprising: readonly TestId[],
): Promise<RetriedTests> {
  const runs = await tests.repeatedly(trees.solved, async (run) => {
    const runs: TestRun[] = [];
    for (const variation of Object.values(VARIATIONS))
      runs.push(await run({ limits, variation, only: surprising, onlyListed: true }));
    return runs;
  });
  const where = (holds: (count: number) => boolean): TestId[] =>
    surprising.filter((test) => holds(runs.filter((run) => passed(run, test)).length));
  return {
    passing: where((count) => count === runs.length),
    flaky: where((count) => count > 0 && count < runs.length),
    failing: where((count) => count === 0),
  };
}
