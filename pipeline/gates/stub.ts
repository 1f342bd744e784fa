import type { Gate } from '../../dataset/task.js';
import type { Codebase, DefinitionId, StubBehaviour } from '../../extractors/codebase.js';
import { countFunctions, type TestId, type TestRun } from '../../extractors/test-run.js';
import { applyEdits } from '../../tree/tree.js';
import type { Trial } from './trial.js';

export interface StubRequest {
  codebase: Codebase;
  /** The removed functions. */
  functions: readonly DefinitionId[];
  /** Those that keep their bodies, since the tests could not be loaded otherwise. */
  kept: readonly DefinitionId[];
  failToPass: readonly TestId[];
  minTests: number;
}

export interface StubRuns extends Pick<StubRequest, 'kept' | 'minTests'> {
  /** The tests that fail with either kind of stub. */
  catching: readonly TestId[];
  log: string;
}

const BEHAVIOURS: readonly StubBehaviour[] = ['return-nothing', 'raise'];

export async function runStubs(trial: Trial, request: StubRequest): Promise<StubRuns> {
  const { codebase, functions, kept, minTests } = request;
  const hollowed = new Set(functions.filter((id) => !kept.includes(id)));
  let catching = request.failToPass;
  let log = '';

  for (const behaviour of BEHAVIOURS) {
    if (countFunctions(catching) < minTests) break;
    const tree = applyEdits(trial.trees.solved, codebase.hollow(hollowed, behaviour));
    const run = await trial.tests.run(tree, { limits: trial.limits, only: catching, onlyListed: true });
    log += `== Stubs that ${behaviour.replace('-', ' ')}\n${run.log}\n`;
    catching = catching.filter((test) => failsWhenRun(run, test));
  }
  return { catching, kept, minTests, log };
}

/** Shows that the tests check what the code does, and not only that its names exist. */
export function judgeStubs({ catching, kept, minTests }: StubRuns, graded: readonly TestId[]): Gate {
  const isGraded = new Set(graded);
  const count = countFunctions(catching.filter((test) => isGraded.has(test)));
  const summary = `${count} test functions fail both when the functions raise and when they return nothing`;
  const evidence = { test_functions: count, required: minTests, kept_real: kept };
  return count >= minTests
    ? { status: 'passed', summary, ...evidence }
    : { status: 'failed', summary: `only ${summary}, and --min-tests is ${minTests}`, ...evidence };
}

/** A test whose file could not be loaded has no result of its own, and proves nothing. */
function failsWhenRun({ results }: TestRun, test: TestId): boolean {
  const outcome = results.get(test)?.outcome;
  return outcome === 'failed' || outcome === 'error';
}
