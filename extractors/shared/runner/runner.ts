import { constants } from 'node:os';
import type { Environment } from '../../../runtime/runtime.js';
import { LITTER } from '../../../tree/litter.js';
import type { Tree } from '../../../tree/tree.js';
import {
  emptyRun,
  type Problem,
  type RunRequest,
  type TestResult,
  type TestRun,
  type TestRunner,
} from '../../seam/test-run.js';
import { readCalls, readLines } from './calls.js';
import { leftoversEvent, readEvents } from './events.js';
import { limitsAfter } from './hangs.js';
import type { TestLauncher } from './launcher.js';
import { readOutcomes } from './outcomes.js';
import { withSecondTry } from './second-try.js';
import { type TestSandbox, withTestSandbox } from './test-sandbox.js';

/** Each test that hangs or crashes costs a new process. Past this many, the run is given up. */
const MAX_RESTARTS = 12;
/** The first run finds such tests for all later ones, and giving it up loses the repository. */
const MAX_TRACED_RESTARTS = 100;

const KILLED = 128 + constants.signals.SIGKILL;

/** Adds to a language's launcher all that every language needs: sandboxes, time limits, restarts and counts. */
export function testRunner(environment: Environment, launcher: TestLauncher): TestRunner {
  const once: TestRunner['repeatedly'] = (tree, work) =>
    withTestSandbox(environment, launcher, tree, (sandbox) =>
      work(async (request) => {
        if (sandbox.isUsed() || (request.variation ?? 0) % 2 === 1) await sandbox.moveWorkspace();
        const run = await runWithRestarts(sandbox, launcher, request);
        if (request.trace)
          for (const [scope, result] of run.uncollected)
            result.lostTests = launcher.countUnloaded?.(scope, tree);
        return run;
      }),
    );
  const repeatedly = withSecondTry(once);
  // A solution could otherwise rewrite the tests or the reporter, and then end its process to have them loaded.
  const apart = (tree: Tree): Pick<TestSandbox, 'launch'> => ({
    launch: (request) => withTestSandbox(environment, launcher, tree, (sandbox) => sandbox.launch(request)),
  });
  return {
    repeatedly,
    run: (tree, request) =>
      request.guard
        ? runWithRestarts(apart(tree), launcher, request)
        : repeatedly(tree, (run) => run(request)),
  };
}

/** Starts a new process after each test or file that hangs or crashes, with the tests that are left. */
export async function runWithRestarts(
  sandbox: Pick<TestSandbox, 'launch'>,
  launcher: TestLauncher,
  request: RunRequest,
): Promise<TestRun> {
  const run: TestRun = { ...emptyRun(), status: 'timed-out' };
  if (launcher.isLoadBound) run.isLoadBound = true;
  const skip = [...(request.skip ?? [])];
  function problemOf({ type, message }: Problem): Problem {
    const missing = launcher.missingName?.(message);
    return missing ? { type, message, missing } : { type, message };
  }

  const maxRestarts = request.trace ? MAX_TRACED_RESTARTS : MAX_RESTARTS;
  for (let restarts = 0; restarts <= maxRestarts; restarts++) {
    const limits = limitsAfter(run, request.limits);
    if (!limits) break;
    const rest = { ...request, limits, skip, earlier: run.results };
    const { exit, output, printed, scrub } = await sandbox.launch(rest);
    const hang = output.get('hang')?.bytes.toString() ?? '';
    const log = scrub(printed + hang);
    const { collected, results, uncollected, unfinished, notices } = readOutcomes(
      output.get('tests'),
      (raw) => problemOf({ ...raw, message: scrub(raw.message) }),
      request.guard?.key,
    );
    if (notices.length > 0) run.notices = [...(run.notices ?? []), ...notices];
    run.log += log;
    run.seconds += exit.seconds;
    // A runner that loads each file as its turn comes has found only a part when a test hangs.
    run.collected = [...new Set([...run.collected, ...(collected ?? [])])];
    for (const [id, result] of results) run.results.set(id, result);
    for (const [id, result] of uncollected) run.uncollected.set(id, result);
    readCalls(output, run.calls);
    readLines(output, run.coverage);
    // After a restart, what the earlier processes left is not known.
    if (restarts === 0)
      for (const { paths } of readEvents(output.get('leftovers'), leftoversEvent))
        run.leftovers = paths.filter((path) => !LITTER.test(path));

    if (exit.status === 'timed-out') return run;
    if (exit.exitCode === KILLED) run.wasKilled = true;
    if (unfinished === undefined) {
      if (collected) return { ...run, status: 'finished' };
      const error = launcher.findError?.(log);
      const crash = { type: 'Crash', message: log.trim().split('\n').at(-1) ?? '' };
      return { ...run, status: 'crashed', problem: error ? problemOf(error) : crash };
    }
    const result = hang ? hung(launcher.secondsOfHang(hang)) : crashed(exit.exitCode);
    const isTest = collected && (unfinished.includes('::') || collected.includes(unfinished));
    (isTest ? run.results : run.uncollected).set(unfinished, result);
    const hasFailedEnough = request.stopAfterFailures && countFailures(run) >= request.stopAfterFailures;
    if (hasFailedEnough || (request.stopAtHang && hang && collected)) return { ...run, status: 'finished' };
    for (const id of [unfinished, ...results.keys()]) skip.push(id);
  }
  return run;
}

function hung(seconds: number): TestResult {
  return { outcome: 'error', seconds, problem: { type: 'Hang', message: 'it did not end in time' } };
}

function crashed(exitCode: number): TestResult {
  const message = `it ended the interpreter, with status ${exitCode}`;
  return { outcome: 'error', seconds: 0, problem: { type: 'Crash', message } };
}

function countFailures({ results }: TestRun): number {
  return [...results.values()].filter(({ outcome }) => outcome === 'failed' || outcome === 'error').length;
}
