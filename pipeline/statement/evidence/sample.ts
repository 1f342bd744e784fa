import { addTo, groupBy } from '../../../base/collections.js';
import { fileOfTest, functionOfTest, type TestId } from '../../../dataset/schema/test-id.js';
import type { LineKey } from '../../../extractors/seam/observation.js';
import type { Findings } from './evidence.js';
import { ownTests } from './own-tests.js';

const MAX_FUNCTIONS = 120;
/** Of a large suite, whose tests are often slow too. More are taken only to run every line. */
const FEW_FUNCTIONS = 20;
const CASES_PER_FUNCTION = 3;
/** Where files are slow to load and compile. More are taken only to run every line. */
const COSTLY = { files: 3, functions: 40 };

/**
 * The graded tests that are worth watching, best first: those that between them run every line, and then others.
 * Throughout, a test that is about the feature goes before one that passes through it.
 */
export function sampleTests(
  { graph, candidate, graded, coverage }: Pick<Findings, 'graph' | 'candidate' | 'graded' | 'coverage'>,
  isSparing: boolean,
): TestId[] {
  const linesOf = new Map<TestId, Set<LineKey>>();
  for (const [file, byLine] of coverage)
    for (const [line, tests] of byLine) for (const test of tests) addTo(linesOf, test, [`${file}:${line}`]);
  const about = ownTests(graph, candidate);
  const rank = (test: TestId): number => Number(!about.has(functionOfTest(test)));
  const size = (test: TestId): number => linesOf.get(test)?.size ?? 0;
  const all = graded.toSorted((a, b) => rank(a) - rank(b));
  const isCostly = graph.codebase.conventions.hasCostlyTestFiles;
  const ordered = isCostly ? inFewFiles(all, linesOf, rank) : all;

  // A short test shows a line more clearly than a long one.
  const reached = new Set<LineKey>();
  const covering = ordered
    .toSorted((a, b) => rank(a) - rank(b) || size(a) - size(b))
    .filter((test) => {
      const before = reached.size;
      for (const line of linesOf.get(test) ?? []) reached.add(line);
      return reached.size > before;
    });
  const enough = isSparing ? FEW_FUNCTIONS : isCostly ? COSTLY.functions : Infinity;
  const most = Math.min(MAX_FUNCTIONS, Math.max(enough, covering.length));
  const functions = [...groupBy(new Set([...covering, ...ordered]), functionOfTest).values()].slice(0, most);
  // Each function gives its first case before any gives its second.
  return functions
    .flatMap((cases) => cases.map((test, turn) => ({ test, turn })))
    .sort((a, b) => a.turn - b.turn)
    .slice(0, CASES_PER_FUNCTION * most)
    .map(({ test }) => test);
}

/** The tests of a few files about the feature, and of as few others as it takes to run every line. */
export function inFewFiles(
  tests: readonly TestId[],
  linesOf: ReadonlyMap<TestId, ReadonlySet<LineKey>>,
  rank: (test: TestId) => number,
): TestId[] {
  const files = [...groupBy(tests, fileOfTest)].map(([path, own]) => ({
    path,
    rank: Math.min(...own.map(rank)),
    lines: new Set(own.flatMap((test) => [...(linesOf.get(test) ?? [])])),
  }));
  const [taken, reached] = [new Set<string>(), new Set<LineKey>()];
  for (const { path, rank, lines } of files.sort((a, b) => a.rank - b.rank || b.lines.size - a.lines.size)) {
    const before = reached.size;
    for (const line of lines) reached.add(line);
    if (reached.size > before || taken.size < (rank === 0 ? COSTLY.files : 1)) taken.add(path);
  }
  return tests.filter((test) => taken.has(fileOfTest(test)));
}
