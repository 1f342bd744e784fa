import type { TestId } from '../../dataset/schema/test-id.js';
import type { Tree } from '../../tree/tree.js';

export type TestOutcome = 'passed' | 'failed' | 'error' | 'skipped' | 'xfailed' | 'xpassed';

/** Why a test or a file did not pass. */
export interface Problem {
  /** The exception's type, or `Skipped`, `GivenUp`, `Hang` or `Crash`. */
  type: string;
  message: string;
  /** The name that could not be found, when that is the problem. */
  missing?: string;
}

export interface TestResult {
  outcome: TestOutcome;
  seconds: number;
  /** The part of `seconds` that was not spent on setting fixtures up and tearing them down. */
  callSeconds?: number;
  problem?: Problem;
  /** How many test functions a file or class holds that a traced run could not load. */
  lostTests?: number;
}

export interface TimeLimits {
  runSeconds: number;
  /** A test that takes longer is ended, and the run goes on without it. */
  testSeconds: number;
  /** Tighter limits for tests whose times are known. Loading a file still follows `testSeconds`. */
  own?: OwnLimits;
  /** What all hangs together may cost, in a suite of which nothing is known. The more hang, the less each gets. */
  hangSeconds?: number;
}

interface OwnLimits {
  callSeconds: number;
  /** For a test's set-up, and again for its teardown. Shared fixtures fall on whichever test comes first. */
  fixtureSeconds: number;
  /** The limits of slow tests, which replace both of the above. */
  slow: Readonly<Record<TestId, number>>;
}

export type OnCount = (done: number, total: number) => void;

export interface SuiteSize {
  functions: number;
  cases: number;
}

export interface RunRequest {
  limits: TimeLimits;
  /** Run these tests and no others. In a shard, these test functions with all their cases. */
  only?: readonly TestId[];
  /** Leave out these tests and files. */
  skip?: readonly TestId[];
  /** With `only`: load every test file all the same, to see that each still can be. */
  collectAll?: boolean;
  /** With `only`: do not even expand the other test functions, so that a fault in their cases goes unseen. */
  onlyListed?: boolean;
  stopAfterFailures?: number;
  /** Run no test if a file cannot be loaded. A runner may ignore this. */
  stopIfUnloaded?: boolean;
  /** End the run with the first test that hangs. */
  stopAtHang?: boolean;
  /** A seed for what must not change a result, such as the order of hashing or of a folder's files. An odd one has another path too. */
  variation?: number;
  /** Report `leftovers`. A runner may ignore this. */
  listsLeftovers?: boolean;
  /** Record the calls. Such a run also gives up on a function or file whose tests keep stalling. */
  trace?: boolean;
  /**
   * With `trace`: where the suite is larger in either count, list its tests and run none. They are then traced in
   * shards. A runner may ignore this, and gets no shards.
   */
  listAbove?: SuiteSize;
  /** Record which lines of the functions in these ranges each test runs. Not with `trace`. */
  watch?: LineRanges;
  /** Adds tests that must fail, in the file `beside` if it loads. Their names start with `name`. */
  canary?: { name: string; beside: string };
  /** For code that may try to forge its results. */
  guard?: Guard;
  /** Is told how many tests have ended. It changes no result. */
  onCount?: OnCount;
}

export interface Guard {
  /** Signs what the test process reports. It must be gone from every file before the project's code loads. */
  key: string;
  /** The files that the solution wrote, and those that it may not. */
  changed: readonly string[];
  protected: readonly string[];
  /** The earlier text of the changed files, which tells the solution's lines and examples from the project's. */
  originals: Readonly<Record<string, string>>;
  /** What the reference solution does too, as `KIND` or `KIND SUBJECT` of a notice. It is let through. */
  allowed: readonly string[];
}

/** Something that a guarded run saw. `events.ts` lists the kinds. */
export interface Notice {
  kind: string;
  subject: string;
  message: string;
}

/** First and last lines, by file. */
export type LineRanges = Record<string, [number, number][]>;

/** The tests that ran a line, by file and line. A line that ran only at import has none. */
export type Coverage = Map<string, Map<number, Set<TestId>>>;

/** A function as a trace names it. */
export interface CodeLocation {
  file: string;
  line: number;
  /** From 0, in a language whose functions may share a line. */
  column?: number;
  name: string;
}

export interface Calls {
  byTest: Map<TestId, Set<CodeLocation>>;
  /** What ran while a file was being imported, by that file. */
  byImport: Map<string, Set<CodeLocation>>;
  /** What ran outside any test or import, as when parameters are generated. */
  outsideTests: Set<CodeLocation>;
  /** A sample: the first caller of each function in each test. */
  pairs: [caller: CodeLocation, callee: CodeLocation][];
  /** Tests whose calls could not all be followed. */
  incomplete: Set<TestId>;
}

export interface TestRun {
  /** `crashed`: the runner failed before or between tests, so no test is to blame. */
  status: 'finished' | 'timed-out' | 'crashed';
  /** Every test that the project's own settings select, in order. */
  collected: TestId[];
  results: Map<TestId, TestResult>;
  /** Files and classes that could not be loaded, or that skipped themselves. */
  uncollected: Map<string, TestResult>;
  /** Why the runner crashed. */
  problem?: Problem;
  /** A process of it was killed from outside, as when memory runs out. Another run may go differently. */
  wasKilled?: true;
  /** Its runner spends most of a run on loading files, so a sample of the tests costs nearly as much as all. */
  isLoadBound?: true;
  /** The files that it added, changed or removed in the workspace, the home and the temp folder, less caches. */
  leftovers?: string[];
  notices?: Notice[];
  calls: Calls;
  coverage: Coverage;
  log: string;
  seconds: number;
}

export type RunTests = (request: RunRequest) => Promise<TestRun>;

export interface TestRunner {
  /** Runs tests in a fresh workspace. */
  run(tree: Tree, request: RunRequest): Promise<TestRun>;
  /** Runs tests several times. Each run is under a new path, and sees what the earlier ones left. `work` may start anew. */
  repeatedly<T>(tree: Tree, work: (run: RunTests) => Promise<T>): Promise<T>;
}

/** A run that found no test. */
export function emptyRun(): TestRun {
  return {
    status: 'finished',
    collected: [],
    results: new Map(),
    uncollected: new Map(),
    calls: {
      byTest: new Map(),
      byImport: new Map(),
      outsideTests: new Set(),
      pairs: [],
      incomplete: new Set(),
    },
    coverage: new Map(),
    log: '',
    seconds: 0,
  };
}

export function passed(run: TestRun, test: TestId): boolean {
  return run.results.get(test)?.outcome === 'passed';
}

export function isHang(result: TestResult | undefined): boolean {
  return result?.problem?.type === 'Hang';
}

/** The run, or a test or a file of it, exceeded its limit. */
export function ranOutOfTime({ status, results, uncollected }: TestRun): boolean {
  return status === 'timed-out' || [...results.values(), ...uncollected.values()].some(isHang);
}

/** A limit or a kill ended some of the run, so another may go differently. */
export function wasStopped(run: TestRun): boolean {
  return ranOutOfTime(run) || run.wasKilled === true;
}

/** A test's own result, or that of the file or class that kept it from being collected. */
export function resultOf(run: TestRun, test: TestId): TestResult | undefined {
  const own = run.results.get(test);
  if (own) return own;
  for (const [scope, result] of run.uncollected) {
    if (scope === '' || test.startsWith(`${scope}::`) || test.startsWith(`${scope}/`)) return result;
  }
  return undefined;
}

/** After `onlyListed`: a test's cases may depend on which others were expanded before it, and then some are missing. */
export function lacksCases(run: TestRun, listed: readonly TestId[]): boolean {
  const collected = new Set(run.collected);
  return run.status === 'finished' && listed.some((test) => !collected.has(test) && !resultOf(run, test));
}

export function describeProblem(problem: Problem | undefined): string {
  if (!problem) return 'no reason given';
  const firstLine = problem.message.trim().split('\n', 1)[0];
  return firstLine ? `${problem.type}: ${firstLine}` : problem.type;
}
