import { compareText } from '../../base/collections.js';
import type { Task } from '../../dataset/schema/task.js';
import { functionOfTest, type TestId } from '../../dataset/schema/test-id.js';
import { passed, resultOf, type TestRun } from '../../extractors/seam/test-run.js';
import type { Analysis } from '../analyse/analysis.js';
import type { TestLists } from '../gates/setup.js';
import type { Graph, TestFunction } from '../graph/graph.js';
import type { Candidate } from '../select/candidate.js';
import type { Hiding } from '../select/hide.js';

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

/** The stable tests that stay. Past `--max-p2p`, those nearest the cut. */
export function listVisible(
  { graph, settings }: Analysis,
  candidate: Candidate,
  hiding: Hiding,
): { tests: TestId[]; isCapped: boolean } {
  const gone = new Set([...hiding.tests, ...hiding.examples]);
  const staying = [...graph.tests.values()].filter((test) => !gone.has(test));
  const all = staying.flatMap(({ stableCases }) => stableCases);
  if (all.length <= settings.maxP2p) return { tests: all, isCapped: false };

  const neighbours = new Set(
    [...candidate.removed].flatMap(({ uses, users }) => [...uses, ...users].map(({ node }) => node)),
  );
  const files = new Set([...candidate.removed, ...hiding.tests].map(({ file }) => file));
  const distance = ({ ran, file }: TestFunction): number => {
    if ([...ran].some((node) => neighbours.has(node))) return 0;
    return files.has(file) || [...ran].some((node) => files.has(node.file)) ? 1 : 2;
  };
  const ranked = staying
    .flatMap((test) => {
      const rank = distance(test);
      return test.stableCases.map((id) => ({ id, rank }));
    })
    .sort((a, b) => a.rank - b.rank || compareText(a.id, b.id));
  const nearest = new Set(ranked.slice(0, settings.maxP2p).map(({ id }) => id));
  return { tests: all.filter((test) => nearest.has(test)), isCapped: true };
}
