import { MachineError } from '../../base/errors.js';
import type { ReopenedRepository } from '../../execution/reopen.js';
import type { GuardedRun, Submission } from '../../extractors/seam/grading.js';
import { isHang, type RunRequest } from '../../extractors/seam/test-run.js';
import { checkStart, checkVariables, describeTrouble, withMargin } from './machine-faults.js';
import { referenceOf, runSuite } from './run-suite.js';

/** `wrecked`: the solution left its sandbox in such a state that no result could be read. */
export type RunOutcome = { status: 'ran'; run: GuardedRun } | { status: 'wrecked'; cause: string };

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
