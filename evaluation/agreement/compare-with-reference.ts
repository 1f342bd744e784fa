import type { TaskFiles } from '../../dataset/schema/task.js';
import type { ReopenedRepository } from '../../execution/reopen.js';
import type { Submission } from '../../extractors/seam/grading.js';
import type { Tree } from '../../tree/tree.js';
import type { Judgement } from '../run/result.js';
import { findCopiedAnswers } from './copied-answers.js';
import { type Agreement, measureAgreement } from './measure.js';

/** A right solution may differ on any one input, so it takes this many to tell. */
const MIN_INPUTS = 3;
const MIN_AGREEMENT = 1 / 3;

/** Asks whether a solution does the job, or only answers the tests. It changes no status. */
export async function compareWithReference(
  { project, limits }: ReopenedRepository,
  { files, workspace }: { files: TaskFiles; workspace: Tree },
  submission: Submission,
  { status, fail_to_pass }: Judgement,
): Promise<{ agreement: number | null; suspicious: string[] }> {
  if (fail_to_pass.passed.length === 0) return { agreement: null, suspicious: [] };
  const fresh = status === 'timeout' ? undefined : files.freshInputs;
  const measured = fresh && (await measureAgreement(project.grader, submission, fresh, limits));
  const statement = Object.values(files.specs).join('\n');
  return {
    agreement: measured ? measured.agreed / measured.asked : null,
    suspicious: [
      ...(status === 'resolved' && measured ? judgeAgreement(measured) : []),
      ...findCopiedAnswers(submission, { workspace, statement }),
    ],
  };
}

function judgeAgreement({ agreed, asked }: Agreement): string[] {
  return asked >= MIN_INPUTS && agreed / asked <= MIN_AGREEMENT
    ? [`It passes the tests, but agrees with the reference on only ${agreed} of ${asked} fresh inputs.`]
    : [];
}
