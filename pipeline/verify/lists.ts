import type { Task } from '../../dataset/schema/task.js';
import { functionOfTest, type TestId } from '../../dataset/schema/test-id.js';
import { passed, resultOf, type TestRun } from '../../extractors/seam/test-run.js';
import type { TestLists } from '../gates/setup.js';
import type { Graph } from '../graph/graph.js';
import type { Candidate } from '../select/candidate.js';

export interface SortedTests extends Omit<TestLists, 'visiblePassToPass'> {
  excluded: Task['excluded'];
}

/** Sorts hidden tests by how they did without the feature. */
export function sortHidden(
  graph: Graph,
  candidate: Candidate,
  hidden: readonly TestId[],
  run: TestRun,
): SortedTests {
  const reaching = new Map(candidate.reaching.map((test) => [test.id, test]));
  const ranIt = (test: TestId): boolean => graph.ranIn(test).some((node) => candidate.removed.has(node));
  // A class, a constant or a cached result is reached without running any code.
  const namesOnly = new Set(
    [...reaching.values()].filter(({ cases }) => !cases.some(ranIt)).map(({ id }) => id),
  );

  const sorted = {
    failToPass: [] as TestId[],
    hiddenPassToPass: [] as TestId[],
    excluded: [] as Task['excluded'],
  };
  for (const test of hidden) {
    const failedItself = run.results.has(test) && run.results.get(test)?.outcome !== 'skipped';
    if (passed(run, test)) sorted.hiddenPassToPass.push(test);
    else if (run.status === 'finished' && !resultOf(run, test)) {
      sorted.excluded.push({ test, reason: 'it has another id, or none, without the feature' });
    } else if (failedItself || ranIt(test) || namesOnly.has(functionOfTest(test)))
      sorted.failToPass.push(test);
    else
      sorted.excluded.push({ test, reason: 'it does not reach the feature, and fails only with its file' });
  }
  return sorted;
}
