import type { TaskTrees } from '../../dataset/files/task-trees.js';
import type { TestId } from '../../dataset/schema/test-id.js';
import {
  describeProblem,
  resultOf,
  type TestRun,
  type TestRunner,
  type TimeLimits,
} from '../../extractors/seam/test-run.js';

/** What the gates run a task on. Extraction and `verify` build it in different ways. */
export interface GateSetup {
  tests: TestRunner;
  trees: TaskTrees;
  limits: TimeLimits;
}

export interface TestLists {
  failToPass: readonly TestId[];
  hiddenPassToPass: readonly TestId[];
  visiblePassToPass: readonly TestId[];
}

const SHOWN_TESTS = 20;

export function hiddenTests({
  failToPass,
  hiddenPassToPass,
}: Omit<TestLists, 'visiblePassToPass'>): TestId[] {
  return [...failToPass, ...hiddenPassToPass];
}

/** Evidence against some tests: the first in words, and a few by id. */
export function blame(
  run: TestRun,
  tests: readonly TestId[],
  what: string,
): { summary: string; tests: TestId[] } {
  const [first = ''] = tests;
  const problem = resultOf(run, first)?.problem ?? run.problem;
  const others = tests.length > 1 ? ` and ${tests.length - 1} more` : '';
  const why = problem ? ` (${describeProblem(problem)})` : '';
  return { summary: `${first}${others}: ${what}${why}`, tests: tests.slice(0, SHOWN_TESTS) };
}
