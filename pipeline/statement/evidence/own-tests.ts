import { posix } from 'node:path';
import { groupBy } from '../../../base/collections.js';
import { oncePer } from '../../../base/once-per.js';
import type { TestId } from '../../../dataset/schema/test-id.js';
import { type Graph, keywordsOfTest, type TestFunction } from '../../graph/graph.js';
import { mentions } from '../../graph/words.js';
import type { Candidate } from '../../select/candidate.js';
import type { FeatureEvidence } from './evidence.js';

/**
 * The test functions that were written for the feature. Many more call it only to set something else up, so where
 * some files are named after it or its module, or most of their tests are, only those files count.
 */
export function ownTests(graph: Graph, candidate: Candidate): Set<TestId> {
  const own = testsOfOwnFiles(graph, candidate);
  return new Set((own.length > 0 ? own : candidate.about).map(({ id }) => id));
}

function testsOfOwnFiles(graph: Graph, { about, removed, entryPoints = [] }: Candidate): TestFunction[] {
  const nameOf = (file: string): string => graph.keywords(posix.parse(file).name).join();
  const modules = new Set([...removed].map(({ file }) => nameOf(file)));
  const names = [...removed]
    .filter(({ visibility, implicit }) => visibility !== 'private' && !implicit)
    .map(({ ownName }) => graph.keywords(ownName))
    .filter((words) => words.length > 0);
  // A route or a command is known by how it is reached.
  const isNamed = (test: TestFunction): boolean =>
    entryPoints.some(({ testsAbout }) => testsAbout.has(test)) ||
    names.some((words) => words.every((word) => mentions(keywordsOfTest(graph, test), word)));
  const files = [...groupBy(about, ({ file }) => file)];
  const isItsFile = (file: string): boolean =>
    names.some((words) => words.every((word) => nameOf(file).split(',').includes(word)));
  // Beside a file that has the feature's name, a few tests of another that happen to name it do not count.
  const hasFile = files.some(([file]) => isItsFile(file));
  const isMostlyNamed = (file: string, tests: readonly TestFunction[]): boolean =>
    2 * tests.filter(isNamed).length > ((hasFile && graph.testsByFile.get(file)) || tests).length;
  return files.flatMap(([file, tests]) =>
    modules.has(nameOf(file)) || isItsFile(file) || isMostlyNamed(file, tests) ? tests : [],
  );
}

/** The same, once for all the facts of a statement. */
export const ownTestsOf = oncePer(({ graph, candidate }: FeatureEvidence) => ownTests(graph, candidate));

export const hasOwnTestFile = oncePer(
  ({ graph, candidate }: FeatureEvidence) => testsOfOwnFiles(graph, candidate).length > 0,
);
