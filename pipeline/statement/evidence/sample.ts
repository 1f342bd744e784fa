import { addTo, groupBy } from '../../../base/collections.js';
import { functionOfTest, type TestId } from '../../../dataset/schema/test-id.js';
import type { LineKey } from '../../../extractors/seam/observation.js';
import type { Findings } from './evidence.js';

const MAX_FUNCTIONS = 120;
/** Of a large suite, whose tests are often slow too. More are taken only to run every line. */
const FEW_FUNCTIONS = 20;
const CASES_PER_FUNCTION = 3;

/**
 * The graded tests that are worth watching, best first: those that between them run every line, and then others.
 * Throughout, a test that is about the feature goes before one that passes through it.
 */
export function sampleTests(
  { candidate, graded, coverage }: Pick<Findings, 'candidate' | 'graded' | 'coverage'>,
  isSparing: boolean,
): TestId[] {
  const linesOf = new Map<TestId, Set<LineKey>>();
  for (const [file, byLine] of coverage)
    for (const [line, tests] of byLine) for (const test of tests) addTo(linesOf, test, [`${file}:${line}`]);
  const about = new Set(candidate.about.map(({ id }) => id));
  const rank = (test: TestId): number => Number(!about.has(functionOfTest(test)));
  const size = (test: TestId): number => linesOf.get(test)?.size ?? 0;
  const ordered = graded.toSorted((a, b) => rank(a) - rank(b));

  // A short test shows a line more clearly than a long one.
  const reached = new Set<LineKey>();
  const covering = ordered
    .toSorted((a, b) => rank(a) - rank(b) || size(a) - size(b))
    .filter((test) => {
      const before = reached.size;
      for (const line of linesOf.get(test) ?? []) reached.add(line);
      return reached.size > before;
    });
  const most = Math.min(MAX_FUNCTIONS, isSparing ? Math.max(FEW_FUNCTIONS, covering.length) : Infinity);
  const functions = [...groupBy(new Set([...covering, ...ordered]), functionOfTest).values()].slice(0, most);
  // Each function gives its first case before any gives its second.
  return functions
    .flatMap((cases) => cases.map((test, turn) => ({ test, turn })))
    .sort((a, b) => a.turn - b.turn)
    .slice(0, CASES_PER_FUNCTION * most)
    .map(({ test }) => test);
}
