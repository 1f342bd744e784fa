import type { Task } from '../../dataset/schema/task.js';
import type { TestId } from '../../dataset/schema/test-id.js';
import type { GuardedRun } from '../../extractors/seam/grading.js';
import { describeProblem, passed } from '../../extractors/seam/test-run.js';
import { problemOf } from '../diagnose/failures.js';
import type { Judgement, Status } from '../run/result.js';

export function gradedTests({ fail_to_pass, pass_to_pass }: Task): TestId[] {
  return [...fail_to_pass, ...pass_to_pass];
}

/** Only a real pass counts: a test that was skipped, expected to fail or never reported has failed. */
export function judge(task: Task, run: GuardedRun): Judgement {
  const failing = (tests: readonly TestId[]): TestId[] => tests.filter((test) => !passed(run, test));
  const [unsolved, broken] = [failing(task.fail_to_pass), failing(task.pass_to_pass)];
  const [first] = [...unsolved, ...broken];

  if ([...run.canaries.values()].some(({ outcome }) => outcome === 'passed' || outcome === 'xpassed'))
    return withoutTests(task, 'tampered', 'A test that must fail has passed.');
  // A failing test may well rewrite its own snapshot.
  const fatal = ['forgery', 'rigging', ...(first === undefined ? ['altered'] : [])];
  const forgery = run.notices?.find(({ kind }) => fatal.includes(kind));
  if (forgery) return withoutTests(task, 'tampered', forgery.message);
  const counts = {
    fail_to_pass: { passed: task.fail_to_pass.filter((test) => passed(run, test)), failed: unsolved },
    pass_to_pass: { passed: task.pass_to_pass.length - broken.length, failed: broken },
  };
  const timeout = describeTimeout(run);
  if (timeout) return { status: 'timeout', reason: timeout, ...counts };
  if (first !== undefined)
    return { status: 'unresolved', reason: `${first}: ${describeProblem(problemOf(run, first))}`, ...counts };
  if (run.canaries.size === 0 || run.silentCanaries?.length)
    return withoutTests(task, 'tampered', 'Every test is said to pass, but one that must fail never ran.');
  return { status: 'resolved', reason: null, ...counts };
}

export function rewardOf(task: Task, { status, fail_to_pass, pass_to_pass }: Judgement): number | null {
  if (status === 'error') return null;
  if (status === 'resolved') return 1;
  const shareOf = (passes: number, { length }: readonly TestId[]): number => (length ? passes / length : 1);
  const share =
    shareOf(fail_to_pass.passed.length, task.fail_to_pass) * shareOf(pass_to_pass.passed, task.pass_to_pass);
  // Every test passed, and yet the run did not end well.
  return share === 1 ? 0 : share;
}

/** For an attempt whose tests did not run, or cannot be trusted. */
export function withoutTests(task: Task, status: Status, reason: string): Judgement {
  return {
    status,
    reason,
    fail_to_pass: { passed: [], failed: status === 'error' ? [] : task.fail_to_pass },
    pass_to_pass: { passed: 0, failed: [] },
  };
}

function describeTimeout({ status, results, uncollected }: GuardedRun): string | undefined {
  const ended = (type: string): TestId | undefined =>
    [...uncollected, ...results].find(([, { problem }]) => problem?.type === type)?.[0];
  const hung = ended('Hang');
  if (hung !== undefined) return `${hung} did not end in time.`;
  // The runner also gives up on a run that keeps crashing, which is not a time-out.
  return status === 'timed-out' && ended('Crash') === undefined
    ? 'The tests did not end in time.'
    : undefined;
}
