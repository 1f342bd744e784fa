import { unique } from '../../base/collections.js';
import { fileOfTest, functionOfTest, type TestId } from '../../dataset/schema/test-id.js';
import type { TestRun } from '../../extractors/seam/test-run.js';
import { findBroken } from '../gates/pass-to-pass.js';
import type { GateSetup } from '../gates/setup.js';
import { type Graph, type Node, withHolders } from '../graph/graph.js';
import type { Candidate } from '../select/candidate.js';
import { retryOnSource } from './retry.js';

/** One thing that a run showed, to be applied in the next attempt. */
export type Lesson =
  | { kind: 'keep' | 'stub'; node: Node }
  | { kind: 'broken' | 'disturbed'; testFunction: string }
  | { kind: 'exclude'; test: TestId; reason: string }
  | { kind: 'keep-template'; file: string }
  | { kind: 'flaky' | 'unlist'; test: TestId };

/** Learns from tests that fail on the source when only a part of the suite runs. */
export async function learnFromSource(
  setup: GateSetup,
  failed: readonly TestId[],
  hidden: ReadonlySet<TestId>,
): Promise<Lesson[]> {
  if (failed.length === 0) return [];
  const flaky = new Set((await retryOnSource(setup, failed)).flaky);
  const reason = 'it passes only after other tests have run';
  return failed.flatMap((test): Lesson[] => {
    if (flaky.has(test)) return [{ kind: 'flaky', test }];
    return hidden.has(test) ? [{ kind: 'exclude', test, reason }] : [{ kind: 'unlist', test }];
  });
}

export interface Breakage {
  graph: Graph;
  candidate: Candidate;
  listed: readonly TestId[];
  run: TestRun;
}

/** Learns from a workspace whose suite is not green. A test that the cut broke is never just dropped. */
export async function learnFromWorkspace(setup: GateSetup, breakage: Breakage): Promise<Lesson[]> {
  const { graph, listed, run } = breakage;
  if (run.status === 'timed-out') return [];
  const aboutNames = learnFromMissingNames(breakage);
  if (aboutNames.length > 0 || run.status === 'crashed') return aboutNames;
  if (run.uncollected.size > 0) {
    const tests = unique([...run.uncollected.keys()].map(fileOfTest)).flatMap(
      (file) => graph.testsByFile.get(file) ?? [],
    );
    return tests.map(({ id }) => ({ kind: 'disturbed', testFunction: id }));
  }

  const { passing, flaky, failing } = await retryOnSource(setup, findBroken(listed, run));
  return [
    ...flaky.map((test): Lesson => ({ kind: 'flaky', test })),
    ...passing.map((test): Lesson => ({ kind: 'broken', testFunction: functionOfTest(test) })),
    ...failing.map((test): Lesson => ({ kind: 'disturbed', testFunction: functionOfTest(test) })),
  ];
}

/** A helper that others look up by name stays in the workspace. The feature itself gets a stub, if an import needs it. */
function learnFromMissingNames({ candidate, run }: Breakage): Lesson[] {
  const atImport = new Set([run, ...run.uncollected.values()].map(({ problem }) => problem?.missing));
  const inTests = new Set([...run.results.values()].map(({ problem }) => problem?.missing));
  const isSeed = (node: Node): boolean =>
    withHolders(node).some((each) => candidate.anchor.seeds.includes(each));

  return candidate.outermost.flatMap((node): Lesson[] => {
    const isImported = atImport.has(node.ownName);
    if (!isSeed(node)) return isImported || inTests.has(node.ownName) ? [{ kind: 'keep', node }] : [];
    // A file that calls it while it loads would fail with a stub too.
    const isCalled = [...run.uncollected.keys()].some((scope) => node.ranOnImportOf.has(fileOfTest(scope)));
    return isImported && !isCalled && !candidate.stubs.has(node) ? [{ kind: 'stub', node }] : [];
  });
}
