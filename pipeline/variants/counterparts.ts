import { groupBy, lookUp } from '../../base/collections.js';
import { functionOfTest, type TestId } from '../../dataset/schema/test-id.js';
import { passed, type TestRun, type TestRunner } from '../../extractors/seam/test-run.js';
import type { Tree } from '../../tree/tree.js';
import type { Analysis } from '../analyse/analysis.js';
import type { Graph } from '../graph/graph.js';

/** The repository as some rewrite has left it. */
export interface Rewritten {
  tests: TestRunner;
  tree: Tree;
  /** The id that one of the original's test functions has there. */
  renameTest(id: TestId): TestId;
}

/** How tests of the original did on a rewritten tree. */
export interface Counterparts {
  run: TestRun;
  /** By the original's id. One that was not collected has none. */
  ids: Map<TestId, TestId>;
  /** The originals of those that did not pass. */
  broken: TestId[];
}

/** A case's id, if the rewrite has not changed the values that it is made of. */
export function likelyId(test: TestId, renameTest: Rewritten['renameTest']): TestId {
  const own = functionOfTest(test);
  return renameTest(own) + test.slice(own.length);
}

/** Where a case's id has changed, it is known by its place among the cases of its function. */
export function matchTests(
  graph: Graph,
  originals: readonly TestId[],
  run: TestRun,
  renameTest: Rewritten['renameTest'],
): Counterparts {
  const collected = new Set(run.collected);
  const byFunction = groupBy(collected, functionOfTest);
  const ids = new Map<TestId, TestId>();
  for (const test of originals) {
    const likely = likelyId(test, renameTest);
    const placeOf = (): number => lookUp(graph.tests, functionOfTest(test)).cases.indexOf(test);
    const id = collected.has(likely) ? likely : byFunction.get(functionOfTest(likely))?.[placeOf()];
    if (id) ids.set(test, id);
  }
  return { run, ids, broken: originals.filter((test) => !passed(run, ids.get(test) ?? '')) };
}

/** Runs the counterparts of these tests, and no others. */
export async function runCounterparts(
  { graph, limits: { own: _, ...limits } }: Analysis,
  { tests, tree, renameTest }: Rewritten,
  originals: readonly TestId[],
): Promise<Counterparts> {
  const attempt = async (only: TestId[]): Promise<Counterparts> =>
    matchTests(graph, originals, await tests.run(tree, { limits, only, onlyListed: true }), renameTest);
  const likely = new Set(originals.map((test) => likelyId(test, renameTest)));
  const first = await attempt([...likely]);
  const found = [...first.ids.values()];
  return found.every((test) => likely.has(test)) ? first : attempt(found);
}
