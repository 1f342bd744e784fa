import { compareText, groupBy, sum } from '../../base/collections.js';
import { sha256 } from '../../base/fingerprint.js';
import { oncePer } from '../../base/once-per.js';
import type { TestId } from '../../dataset/schema/test-id.js';
import type { SuiteSize } from '../../extractors/seam/test-run.js';
import type { Analysis } from '../analyse/analysis.js';
import { isLargeSuite, LARGEST_SMALL_SUITE, sizeOf } from '../baseline/suite-size.js';
import type { TestFunction } from '../graph/graph.js';
import type { Candidate } from '../select/candidate.js';
import type { Hiding } from '../select/hide.js';

export interface VisibleTests {
  /** In the suite's order. */
  tests: TestId[];
  /** How many more stable tests stay in the workspace. */
  unlisted: number;
}

/** A large suite's list has this share of it, or the share that `SHORTEST` is of what makes it large. */
const LISTED_SHARE = 1 / 20;
const SHORTEST: SuiteSize = { functions: 100, cases: 1000 };
/** The rest of a list is a sample of the whole suite. */
const NEAR_SHARE = 3 / 4;
/** Where only cases are counted, they are spread over at least so many. */
const FEW_FUNCTIONS = 20;

/** The stable tests that stay. Where they are too many, those nearest the cut and a sample of the rest. */
export function listVisible(analysis: Analysis, candidate: Candidate, hiding: Hiding): VisibleTests {
  const gone = new Set([...hiding.tests, ...hiding.examples]);
  const staying = [...analysis.graph.tests.values()].filter(
    (test) => !gone.has(test) && test.stableCases.length > 0,
  );
  const all = staying.flatMap(({ stableCases }) => stableCases);
  const longest = longestList(analysis);
  if (all.length <= longest.cases && staying.length <= longest.functions) return { tests: all, unlisted: 0 };

  const chosen = new Map<TestFunction, number>();
  function take(tests: readonly TestFunction[], share: number, casesOfEach: number): void {
    let room = Math.ceil(share * longest.cases) - sum(chosen.values());
    for (const test of tests) {
      const had = chosen.get(test) ?? 0;
      const more = Math.min(room, Math.min(casesOfEach, test.stableCases.length) - had);
      if (more <= 0 || (had === 0 && chosen.size >= share * longest.functions)) continue;
      chosen.set(test, had + more);
      room -= more;
    }
  }
  // To run one case, a runner makes all the cases of its function. So the largest functions only fill what is left.
  const modest = staying.filter(({ cases }) => cases.length <= Math.max(longest.cases, SHORTEST.cases));
  const [near, far] = byDistance(modest, candidate, hiding);
  // Another function guards more than another case.
  const few = Math.ceil(
    longest.cases / (Number.isFinite(longest.functions) ? longest.functions : FEW_FUNCTIONS),
  );
  take(near, NEAR_SHARE, few);
  take([...far, ...near], 1, few);
  take([...near, ...far, ...staying], 1, Infinity);

  const tests = staying.flatMap((test) => spaced(test.stableCases, chosen.get(test) ?? 0));
  return { tests, unlisted: all.length - tests.length };
}

function longestList({ settings: { maxP2p }, baseline: { traced } }: Analysis): SuiteSize {
  if (maxP2p !== undefined || !isLargeSuite(traced))
    return { functions: Infinity, cases: maxP2p ?? Infinity };
  const size = sizeOf(traced.collected);
  const unit = size.functions > LARGEST_SMALL_SUITE.functions ? 'functions' : 'cases';
  const share = Math.max(LISTED_SHARE, SHORTEST[unit] / size[unit]);
  return {
    functions: unit === 'functions' ? Math.round(share * size.functions) : Infinity,
    cases: Math.min(Math.round(share * size.cases), LARGEST_SMALL_SUITE.cases),
  };
}

/** A test is near if it has to do with a file that the cut changes, or runs a caller or a callee of the feature. */
function byDistance(
  tests: readonly TestFunction[],
  { removed }: Candidate,
  hiding: Hiding,
): [near: TestFunction[], far: TestFunction[]] {
  const neighbours = new Set(
    [...removed].flatMap(({ uses, users }) => [...uses, ...users].map(({ node }) => node)),
  );
  const files = new Set([...removed, ...hiding.tests].map(({ file }) => file));
  const groups = groupBy(tests, ({ ran, file }): number => {
    const isBeside = files.has(file) || [...ran].some((node) => files.has(node.file));
    const isLinked = [...ran].some((node) => neighbours.has(node));
    if (isLinked) return isBeside ? 0 : 2;
    return isBeside ? 1 : 3;
  });
  const at = (distance: number): TestFunction[] => acrossFiles(groups.get(distance) ?? []);
  return [[0, 1, 2].flatMap(at), at(3)];
}

const lotOf = oncePer<TestFunction, string>(({ id }) => sha256(id));

/** A fixed shuffle, in which every file has one turn before any has two. */
function acrossFiles(tests: readonly TestFunction[]): TestFunction[] {
  const shuffled = tests.toSorted((a, b) => compareText(lotOf(a), lotOf(b)));
  return [...groupBy(shuffled, ({ file }) => file).values()]
    .flatMap((ofFile) => ofFile.map((test, turn) => ({ test, turn })))
    .sort((a, b) => a.turn - b.turn)
    .map(({ test }) => test);
}

function spaced(cases: readonly TestId[], count: number): TestId[] {
  return Array.from(
    { length: count },
    (_, at) => cases[Math.floor((at * cases.length) / count)] ?? [],
  ).flat();
}
