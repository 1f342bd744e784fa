import type { TestId } from '../../dataset/schema/test-id.js';
import type { ReopenedRepository } from '../../execution/reopen.js';
import type { GuardedRun, Submission } from '../../extractors/seam/grading.js';
import { passed } from '../../extractors/seam/test-run.js';
import { gradedTests, judge } from './judge.js';
import { remembered } from './remembered.js';
import { referenceOf, runSuite } from './run-suite.js';

// A test that fails one time in twenty gets through an extraction's few runs, and then fails correct solutions.

/** With more failures than this, none is taken for flaky. */
const MAX_SUSPECTS = 2;
const TRIES_ON_SOLUTION = 2;
const TRIES_ON_REFERENCE = 80;

/**
 * Counts a failed test as passed if it passes with the solution on another try, and fails in the same way with the
 * reference. A solution has no say in the second, so being flaky itself gains it nothing. Both run after the same
 * tests as before: a test that passes only alone has found state that the solution keeps.
 */
export async function excuseFlaky(
  repository: ReopenedRepository,
  submission: Submission,
  run: GuardedRun,
): Promise<{ run: GuardedRun; excused: TestId[] }> {
  const graded = new Set(gradedTests(submission.task));
  const failed = [...graded].filter((test) => !passed(run, test));
  const areSuspects =
    failed.length <= MAX_SUSPECTS &&
    failed.every((test) => failureOf(run, test)) &&
    !run.notices?.some(isStop);
  if (!areSuspects || judge(submission.task, run).status !== 'unresolved') return { run, excused: [] };

  const order = [...run.results.keys()].filter((test) => graded.has(test));
  const only = order.slice(0, order.findLastIndex((test) => failed.includes(test)) + 1);
  if (!(await passAgain(repository, submission, only, failed))) return { run, excused: [] };
  for (const test of failed)
    if (
      !(await failsToo(repository, submission, order.slice(0, order.indexOf(test) + 1), failureOf(run, test)))
    )
      return { run, excused: [] };

  const passes = failed.map((test) => [test, { outcome: 'passed', seconds: 0 }] as const);
  const notes = failed.map(
    (test) =>
      `${test} passed on another try, and is flaky with the reference too. Quarantine it in curation.yaml.\n`,
  );
  const results = new Map([...run.results, ...passes]);
  return { run: { ...run, results, log: run.log + notes.join('') }, excused: failed };
}

function isStop({ kind }: { kind: string }): boolean {
  return kind === 'wildcard';
}

/** The exception with which a test failed by itself. A process that was killed or hung shows nothing of the test. */
function failureOf({ results }: GuardedRun, test: TestId): string | undefined {
  const { outcome, problem } = results.get(test) ?? {};
  if ((outcome !== 'failed' && outcome !== 'error') || /^(Crash|Hang)$/.test(problem?.type ?? ''))
    return undefined;
  return `${outcome} ${problem?.type}`;
}

async function passAgain(
  repository: ReopenedRepository,
  submission: Submission,
  only: TestId[],
  failed: readonly TestId[],
): Promise<boolean> {
  let left = failed;
  for (let tries = 0; tries < TRIES_ON_SOLUTION && left.length > 0; tries++) {
    const again = await runSuite(repository, submission, { only, stopAtHang: true }).catch(() => undefined);
    const isSound = (test: TestId): boolean =>
      again !== undefined &&
      judge({ ...submission.task, fail_to_pass: [test], pass_to_pass: [] }, again).status === 'resolved';
    left = left.filter((test) => !isSound(test));
  }
  return left.length === 0;
}

/** Whether the last of these tests ever fails so with the reference solution. */
function failsToo(
  repository: ReopenedRepository,
  submission: Submission,
  only: TestId[],
  failure: string | undefined,
): Promise<boolean> {
  const test = only.at(-1) ?? '';
  return remembered(repository, ['flaky', submission.task.id, only.length, test, failure], async () => {
    const deadline = performance.now() + 1000 * repository.limits.runSeconds;
    for (let tries = 0; tries < TRIES_ON_REFERENCE && performance.now() < deadline; tries++) {
      const run = await runSuite(repository, referenceOf(submission), { only, stopAtHang: true });
      if (!run.wasKilled && failureOf(run, test) === failure) return true;
    }
    return false;
  });
}
