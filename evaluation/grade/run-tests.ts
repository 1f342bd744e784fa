import { MachineError } from '../../base/errors.js';
import type { ReopenedRepository } from '../../execution/reopen.js';
import { type GuardedRun, NOTICE_KINDS, type Submission } from '../../extractors/seam/grading.js';
import {
  describeProblem,
  isHang,
  passed,
  type RunRequest,
  resultOf,
  type TimeLimits,
} from '../../extractors/seam/test-run.js';
import { editsBetween } from '../../tree/tree.js';
import { gradedTests } from './judge.js';

/** `wrecked`: the solution left its sandbox in such a state that no result could be read. */
export type RunOutcome = { status: 'ran'; run: GuardedRun } | { status: 'wrecked'; cause: string };

/** A process that is ended from outside takes one test with it. More crashes than this are the solution's. */
const MAX_STRAY_CRASHES = 2;
const SHORTAGE =
  /No space left|ENOSPC|quota exceeded|No usable temporary|Too many open files|Cannot allocate memory|can't start new thread|Resource temporarily unavailable|^MemoryError/;

/** Runs a task's tests once, in the order of the suite, as the gates did. */
export async function runSuite(
  { project, limits, unloadable }: ReopenedRepository,
  submission: Submission,
  changes: Partial<RunRequest> = {},
): Promise<GuardedRun> {
  const request = {
    limits,
    only: gradedTests(submission.task),
    skip: unloadable,
    collectAll: true,
    ...changes,
  };
  const quick = await project.grader.run(submission, { ...request, onlyListed: true });
  // A test's cases may depend on which others were collected before it. If some are missing, collect all.
  const collected = new Set(quick.collected);
  const isWhole =
    quick.status !== 'finished' || request.only.every((test) => collected.has(test) || resultOf(quick, test));
  return isWhole ? quick : project.grader.run(submission, request);
}

/** The same task with the reference solution, which the guard lets do anything. */
export function referenceOf(submission: Submission): Submission {
  return { ...submission, edits: editsBetween(submission.before, submission.solved), allowed: NOTICE_KINDS };
}

/**
 * A failure that the machine may have caused stands only if the reference solution runs well just after it, and the
 * solution then fails again. It throws only where the reference does not: no rate counts an error, so a solution must
 * not be able to cause one.
 */
export async function runTests(repository: ReopenedRepository, submission: Submission): Promise<RunOutcome> {
  const tryOnce = (changes?: Partial<RunRequest>): Promise<RunOutcome> =>
    runSuite(repository, submission, changes).then(
      (run) => ({ status: 'ran', run }),
      (error) => ({ status: 'wrecked', cause: error instanceof Error ? error.message : String(error) }),
    );

  const first = await tryOnce();
  if (first.status === 'wrecked' || first.run.status === 'crashed') {
    await checkStart(repository, submission);
    return tryOnce();
  }
  await checkVariables(repository, submission, first.run);
  if (!describeTrouble(first.run)) return first;

  const reference = await runSuite(repository, referenceOf(submission), {
    limits: withMargin(repository.limits),
    stopAtHang: true,
  });
  const trouble = describeTrouble(reference);
  if (trouble)
    throw new MachineError(
      `Even with the reference solution, ${trouble}. The machine may be short of processor time, memory or space: try fewer --jobs, or a longer --timeout.`,
    );
  // One more hang settles it.
  const second = await tryOnce({ stopAtHang: true });
  return second.status === 'ran' && [...second.run.results.values()].some(isHang) ? first : second;
}

/** What went wrong in a way that the machine could have caused. */
function describeTrouble({
  status,
  results,
  uncollected,
  wasKilled,
  problem,
}: GuardedRun): string | undefined {
  const endings = [...uncollected, ...results];
  const hung = endings.find(([, result]) => isHang(result));
  const crashes = endings.filter(([, result]) => result.problem?.type === 'Crash');
  const short = endings.find(([, result]) => SHORTAGE.test(describeProblem(result.problem)));
  if (hung) return `${hung[0]} did not end in time`;
  if (crashes.length > MAX_STRAY_CRASHES) return wasKilled && 'the tests were killed again and again';
  if (wasKilled) return 'the tests were killed';
  if (status === 'timed-out') return 'the tests did not end in time';
  if (status === 'crashed') return `the tests did not start (${describeProblem(problem)})`;
  const failure = crashes[0] ?? short;
  return failure && `${failure[0]} failed (${describeProblem(failure[1].problem)})`;
}

/** A machine on which the reference only just keeps the limits is too slow to judge by them. */
function withMargin(limits: TimeLimits): TimeLimits {
  const { own } = limits;
  if (!own) return limits;
  const slow = Object.fromEntries(Object.entries(own.slow).map(([test, seconds]) => [test, seconds / 2]));
  return { ...limits, own: { ...own, callSeconds: own.callSeconds / 2, slow } };
}

async function checkStart(repository: ReopenedRepository, submission: Submission): Promise<void> {
  const [test = ''] = submission.task.fail_to_pass;
  const run = await repository.project.grader.run(referenceOf(submission), {
    limits: repository.limits,
    only: [test],
  });
  if (run.status === 'finished' && run.results.has(test)) return;
  const problem = describeProblem(resultOf(run, test)?.problem ?? run.problem);
  const advice = describeUnset(repository) ?? 'Try "featcarve clean".';
  throw new MachineError(`The tests do not start even with the reference solution (${problem}). ${advice}`);
}

/** A variable may be one that the tests can do without, so only the reference can tell. */
async function checkVariables(
  repository: ReopenedRepository,
  submission: Submission,
  run: GuardedRun,
): Promise<void> {
  const advice = describeUnset(repository);
  const failed = advice ? gradedTests(submission.task).filter((test) => !passed(run, test)) : [];
  if (failed.length === 0) return;
  const reference = await runSuite(repository, referenceOf(submission));
  const shared = failed.find((test) => !passed(reference, test));
  if (shared) throw new MachineError(`${shared} fails even with the reference solution. ${advice}`);
}

function describeUnset({ files }: ReopenedRepository): string | undefined {
  const unset = files.environment.settings.overrides.pass_env?.filter((name) => !process.env[name]) ?? [];
  return unset.length > 0 ? `Set ${unset.join(', ')}, which "pass_env" hands to the tests.` : undefined;
}
