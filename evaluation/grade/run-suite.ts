import type { ReopenedRepository } from '../../execution/reopen.js';
import { type GuardedRun, NOTICE_KINDS, type Submission } from '../../extractors/seam/grading.js';
import { lacksCases, type RunRequest } from '../../extractors/seam/test-run.js';
import { editsBetween } from '../../tree/tree.js';
import { gradedTests } from './judge.js';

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
  return lacksCases(quick, request.only) ? project.grader.run(submission, request) : quick;
}

/** The same task with the reference solution, which the guard lets do anything. */
export function referenceOf(submission: Submission): Submission {
  return { ...submission, edits: editsBetween(submission.before, submission.solved), allowed: NOTICE_KINDS };
}
