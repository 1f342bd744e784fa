import { MachineError } from '../../base/errors.js';
import type { ReopenedRepository } from '../../execution/reopen.js';
import type { GuardedRun, Submission } from '../../extractors/seam/grading.js';
import {
  describeProblem,
  isHang,
  passed,
  resultOf,
  type TimeLimits,
} from '../../extractors/seam/test-run.js';
import { gradedTests } from './judge.js';
import { referenceOf, runSuite } from './run-suite.js';

/** A process that is ended from outside takes one test with it. More crashes than this are the solution's. */
const MAX_STRAY_CRASHES = 2;
const SHORTAGE =
  /No space left|ENOSPC|quota exceeded|No usable temporary|Too many open files|Cannot allocate memory|can't start new thread|Resource temporarily unavailable|^MemoryError/;

/** What went wrong in a way that the machine could have caused. */
export function describeTrouble({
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
export function withMargin(limits: TimeLimits): TimeLimits {
  const { own } = limits;
  if (!own) return limits;
  const slow = Object.fromEntries(Object.entries(own.slow).map(([test, seconds]) => [test, seconds / 2]));
  return { ...limits, own: { ...own, callSeconds: own.callSeconds / 2, slow } };
}

export async function checkStart(repository: ReopenedRepository, submission: Submission): Promise<void> {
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
export async function checkVariables(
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
