import { oncePer } from '../../base/once-per.js';
import type { TestId } from '../../dataset/schema/test-id.js';
import type { ReopenedRepository } from '../../execution/reopen.js';
import type { GuardedRun, Submission } from '../../extractors/seam/grading.js';
import { passed } from '../../extractors/seam/test-run.js';
import { editsBetween } from '../../tree/tree.js';

// A test that fails one time in twenty gets through an extraction's few runs, and then fails correct solutions.

/** With more failures than this, none is taken for flaky. */
const MAX_SUSPECTS = 2;
const TRIES_ON_SOLUTION = 2;
const TRIES_ON_REFERENCE = 80;

const findings = oncePer((_: ReopenedRepository) => new Map<string, Promise<boolean>>());

/**
 * Counts a failed test as passed if it passes with the solution on another try, and also both passes and fails
 * with the reference. A solution has no say in the second, so being flaky itself gains it nothing.
 */
export async function excuseFlaky(
  repository: ReopenedRepository,
  submission: Submission,
  run: GuardedRun,
): Promise<GuardedRun> {
  const { fail_to_pass, pass_to_pass } = submission.task;
  const failed = [...fail_to_pass, ...pass_to_pass].filter((test) => !passed(run, test));
  const areSuspects =
    failed.length <= MAX_SUSPECTS && failed.every((test) => run.results.get(test)?.outcome === 'failed');
  if (run.status !== 'finished' || !areSuspects) return run;

  for (const test of failed) {
    const recovers = await passesAgain(() => passesAlone(repository, submission, test));
    if (!recovers || !(await isFlaky(repository, submission, test))) return run;
  }
  const excused = failed.map((test) => [test, { outcome: 'passed', seconds: 0 }] as const);
  const notes = failed.map(
    (test) =>
      `${test} passed on another try, and is flaky with the reference too. Quarantine it in curation.yaml.\n`,
  );
  return { ...run, results: new Map([...run.results, ...excused]), log: run.log + notes.join('') };
}

async function passesAgain(passes: () => Promise<boolean>): Promise<boolean> {
  for (let tries = 0; tries < TRIES_ON_SOLUTION; tries++) if (await passes().catch(() => false)) return true;
  return false;
}

function isFlaky(repository: ReopenedRepository, submission: Submission, test: TestId): Promise<boolean> {
  const { task, before, solved } = submission;
  const known = findings(repository);
  // At level 1 every task has the same reference: the source.
  const key = task.level === 1 ? test : `${task.id} ${test}`;
  const finding =
    known.get(key) ?? flips(repository, { ...submission, edits: editsBetween(before, solved) }, test);
  known.set(key, finding);
  return finding;
}

async function flips(repository: ReopenedRepository, reference: Submission, test: TestId): Promise<boolean> {
  const deadline = performance.now() + 2000 * repository.limits.runSeconds;
  const seen = new Set<boolean>();
  for (let tries = 0; tries < TRIES_ON_REFERENCE && seen.size < 2 && performance.now() < deadline; tries++)
    seen.add(await passesAlone(repository, reference, test));
  return seen.size === 2;
}

async function passesAlone(
  { project, limits }: ReopenedRepository,
  submission: Submission,
  test: TestId,
): Promise<boolean> {
  const run = await project.grader.run(submission, { limits, only: [test], onlyListed: true });
  const canaries = [...run.canaries.values()];
  return passed(run, test) && canaries.length > 0 && canaries.every(({ outcome }) => outcome !== 'passed');
}
