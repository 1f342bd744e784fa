import type { TestId } from '../../dataset/schema/test-id.js';
import { passed, type TestRun } from '../../extractors/seam/test-run.js';
import type { GateSetup } from '../gates/setup.js';

const REPEATS = 3;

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
    for (let variation = 0; variation < REPEATS; variation++)
      runs.push(await run({ limits, variation, only: surprising, onlyListed: true }));
    return runs;
  });
  const where = (holds: (count: number) => boolean): TestId[] =>
    surprising.filter((test) => holds(runs.filter((run) => passed(run, test)).length));
  return {
    passing: where((count) => count === REPEATS),
    flaky: where((count) => count > 0 && count < REPEATS),
    failing: where((count) => count === 0),
  };
}
