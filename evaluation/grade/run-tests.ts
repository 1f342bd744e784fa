import { FeatcarveError } from '../../base/errors.js';
import type { ReopenedRepository } from '../../execution/reopen.js';
import type { GuardedRun, Submission } from '../../extractors/seam/grading.js';
import { describeProblem, resultOf } from '../../extractors/seam/test-run.js';
import { editsBetween } from '../../tree/tree.js';

/** `wrecked`: the solution left its sandbox in such a state that no result could be read. */
type RunOutcome = { status: 'ran'; run: GuardedRun } | { status: 'wrecked'; cause: string };

/**
 * Runs a task's tests in the order of the suite, as the gates did. It throws only for a fault of the
 * machine: no rate counts an error, so a solution must not be able to cause one.
 */
export async function runTests(repository: ReopenedRepository, submission: Submission): Promise<RunOutcome> {
  const { project, limits, unloadable } = repository;
  const only = [...submission.task.fail_to_pass, ...submission.task.pass_to_pass];
  const request = { limits, only, skip: unloadable, collectAll: true };
  async function run(): Promise<GuardedRun> {
    const quick = await project.grader.run(submission, { ...request, onlyListed: true });
    // A test's cases may depend on which others were collected before it. If some are missing, collect all.
    const collected = new Set(quick.collected);
    const isWhole =
      quick.status !== 'finished' || only.every((test) => collected.has(test) || resultOf(quick, test));
    return isWhole ? quick : project.grader.run(submission, request);
  }
  const tryOnce = (): Promise<RunOutcome> =>
    run().then(
      (run) => ({ status: 'ran', run }),
      (error) => ({ status: 'wrecked', cause: error instanceof Error ? error.message : String(error) }),
    );

  const outcome = await tryOnce();
  if (outcome.status === 'ran' && outcome.run.status !== 'crashed') return outcome;
  await checkMachine(repository, submission);
  return outcome.status === 'ran' ? outcome : tryOnce();
}

/** The machine is sound if a test runs with the reference solution. */
async function checkMachine({ project, limits }: ReopenedRepository, submission: Submission): Promise<void> {
  const [test = ''] = submission.task.fail_to_pass;
  const edits = editsBetween(submission.before, submission.solved);
  const run = await project.grader.run({ ...submission, edits }, { limits, only: [test] });
  if (run.status === 'finished' && run.results.has(test)) return;
  const problem = describeProblem(resultOf(run, test)?.problem ?? run.problem);
  throw new FeatcarveError(
    `The tests do not start even with the reference solution (${problem}). Try "featcarve clean".`,
  );
}
