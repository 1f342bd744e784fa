import { groupBy } from '../../base/collections.js';
import type { Gate } from '../../dataset/schema/task.js';
import { countFunctions, fileOfTest, functionOfTest, type TestId } from '../../dataset/schema/test-id.js';
import type { Codebase, DefinitionId, StubBehaviour } from '../../extractors/seam/codebase.js';
import { isHang, type TestRun } from '../../extractors/seam/test-run.js';
import { applyEdits } from '../../tree/tree.js';
import type { GateSetup } from './setup.js';

export interface StubRequest {
  codebase: Pick<Codebase, 'stub'> & Partial<Pick<Codebase, 'conventions'>>;
  /** The removed functions. */
  functions: readonly DefinitionId[];
  /** Those that keep their bodies, since the tests could not be loaded otherwise. */
  kept: readonly DefinitionId[];
  failToPass: readonly TestId[];
  minTests: number;
}

/** Whether each test that was tried with one kind of stub failed. */
type Failures = Map<TestId, boolean>;

const FIRST_BATCH = 16;
const BATCH_PER_REQUIRED = 5;
const FEWEST_PER_REQUIRED = 3;
/** A later run tries this many times as many tests as have been tried. */
const GROWTH = 6;

/**
 * Finds out which tests fail with both kinds of stub. A hang is slow, so a run ends with it, and the tests that
 * it did not reach are tried only if a question cannot be answered without them.
 */
export class StubRuns {
  log = '';
  #hasTimedOut = false;
  readonly #failures: Record<StubBehaviour, Failures> = { 'return-nothing': new Map(), raise: new Map() };

  constructor(
    private readonly setup: GateSetup,
    private readonly request: StubRequest,
  ) {}

  /** Whether `minTests` functions catch both stubs, among the tests that count. */
  async areEnough(counts: (test: TestId) => boolean = () => true): Promise<boolean> {
    const { 'return-nothing': first, raise: second } = this.#failures;
    const suffice = (tests: readonly TestId[]): boolean => countFunctions(tests) >= this.request.minTests;
    for (;;) {
      const possible = this.#possible().filter(counts);
      const halfway = possible.filter((test) => first.has(test));
      const caught = halfway.filter((test) => second.has(test));
      if (suffice(caught)) return true;
      if (!suffice(possible)) return false;
      if (suffice(halfway)) await this.#run('raise', ofOtherFunctions(halfway, caught));
      else await this.#run('return-nothing', this.#batchOf(ofOtherFunctions(possible, halfway)));
    }
  }

  /** Shows that the tests check what the code does, and not only that its names exist. */
  async judge(graded: readonly TestId[]): Promise<Gate> {
    const { kept, minTests } = this.request;
    const isGraded = new Set(graded);
    const areEnough = await this.areEnough((test) => isGraded.has(test));
    if (!areEnough && this.#hasTimedOut)
      return { status: 'inconclusive', summary: 'the hidden tests did not finish with stubs' };
    const possible = this.#possible().filter((test) => isGraded.has(test));
    const [least, most] = [
      countFunctions(possible.filter((test) => this.#failures.raise.has(test))),
      countFunctions(possible),
    ];
    const count = areEnough ? least : most;
    const summary = `${count} test functions fail both when the functions raise and when they return nothing`;
    const evidence = { test_functions: count, required: minTests, kept_real: kept };
    return areEnough
      ? { status: 'passed', summary: least < most ? `at least ${summary}` : summary, ...evidence }
      : {
          status: 'failed',
          summary: `${least < most ? 'at most' : 'only'} ${summary}, and --min-tests is ${minTests}`,
          ...evidence,
        };
  }

  /** A failure is slow to report, and a few functions settle the gate. So a run tries a spread, and the next a wider one. */
  #batchOf(all: readonly TestId[]): readonly TestId[] {
    const { minTests, codebase } = this.request;
    const wider = GROWTH * this.#failures['return-nothing'].size;
    const tests = codebase.conventions?.hasCostlyTestFiles
      ? ofFewFiles(all, Math.max(FEWEST_PER_REQUIRED * minTests, wider))
      : all;
    const size = Math.max(FIRST_BATCH, BATCH_PER_REQUIRED * minTests, wider);
    if (tests.length <= size) return tests;
    const functions = [...groupBy(tests, functionOfTest).values()];
    const step = Math.ceil(functions.length / size);
    const chosen = functions.filter((_, place) => place % step === 0);
    return chosen.flatMap((cases) => cases.slice(0, Math.ceil(size / chosen.length)));
  }

  /** The tests that have not passed with any stub so far. */
  #possible(): TestId[] {
    const failures = Object.values(this.#failures);
    return this.request.failToPass.filter((test) => failures.every((each) => each.get(test) !== false));
  }

  async #run(behaviour: StubBehaviour, only: readonly TestId[]): Promise<void> {
    const { tests, trees, limits } = this.setup;
    const { codebase, functions, kept } = this.request;
    const hollowed = new Set(functions.filter((id) => !kept.includes(id)));
    const tree = applyEdits(trees.solved, codebase.stub(hollowed, behaviour));
    const run = await tests.run(tree, { limits, only, onlyListed: true, stopAtHang: true });
    this.log += `== Stubs that ${behaviour.replace('-', ' ')}\n${run.log}\n`;

    if (run.status === 'timed-out') this.#hasTimedOut = true;
    const hasStopped = only.some((test) => isHang(run.results.get(test)));
    const stillToRun = new Set(hasStopped ? run.collected.filter((test) => !run.results.has(test)) : []);
    for (const test of only)
      if (!stillToRun.has(test)) this.#failures[behaviour].set(test, failsWhenRun(run, test));
  }
}

/** The tests of the fewest files that hold this many test functions. */
function ofFewFiles(tests: readonly TestId[], functions: number): TestId[] {
  const files = [...groupBy(tests, fileOfTest).values()].sort(
    (a, b) => countFunctions(b) - countFunctions(a),
  );
  const chosen: TestId[] = [];
  for (const file of files) if (countFunctions(chosen) < functions) chosen.push(...file);
  return chosen;
}

/** A test function counts once, so its other cases need not run. */
function ofOtherFunctions(tests: readonly TestId[], known: readonly TestId[]): TestId[] {
  const functions = new Set(known.map(functionOfTest));
  return tests.filter((test) => !functions.has(functionOfTest(test)));
}

/** A test whose file could not be loaded has no result of its own, and proves nothing. */
function failsWhenRun({ results }: TestRun, test: TestId): boolean {
  const outcome = results.get(test)?.outcome;
  return outcome === 'failed' || outcome === 'error';
}
