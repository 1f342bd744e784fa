import { isUtf8 } from 'node:buffer';
import { randomBytes } from 'node:crypto';
import { findTestData } from '../../../dataset/files/test-data.js';
import { fileOfTest } from '../../../dataset/schema/test-id.js';
import { applyEdits } from '../../../tree/tree.js';
import { type GuardedRun, isAllowed, type Submission } from '../../seam/grading.js';
import type { Guard, RunRequest, TestRunner } from '../../seam/test-run.js';

/** Runs a submission's tests under a guard, together with some that must fail. */
export async function runWithCanaries(
  runner: TestRunner,
  submission: Submission,
  request: RunRequest,
): Promise<GuardedRun> {
  const { task, before, solved, edits, allowed = [] } = submission;
  const name = `test_${randomBytes(8).toString('hex')}`;
  // A new file holds no graded test, so the runner has no reason to load it.
  const added = [...edits.keys()].filter((path) => !solved.has(path));
  const { notices = [], ...run } = await runner.run(applyEdits(before, edits), {
    ...request,
    skip: [...(request.skip ?? []), ...added],
    canary: { name, beside: fileOfTest(task.fail_to_pass[0] ?? '') },
    guard: guardOf(submission),
  });
  const announced = new Set(notices.flatMap(({ kind, subject }) => (kind === 'canary' ? subject : [])));
  const canaries = new Map(
    [...run.results].filter(([test]) => announced.has(test) || test.includes(`::${name}`)),
  );
  const deeds = notices.filter(({ kind }) => kind !== 'canary');
  return {
    ...run,
    canaries,
    silentCanaries: [...announced].filter(
      (test) => (canaries.get(test)?.problem?.type ?? 'Crash') === 'Crash',
    ),
    notices: deeds.filter((notice) => !isAllowed(notice, allowed)),
    waived: deeds.filter((notice) => isAllowed(notice, allowed)),
  };
}

export function guardOf(submission: Submission): Guard {
  const { task, before, edits, allowed = [] } = submission;
  const rewritten = [...before].filter(([path, { bytes }]) => edits.has(path) && isUtf8(bytes));
  return {
    key: randomBytes(32).toString('hex'),
    changed: [...edits.keys()],
    protected: [...task.protected, ...findTestData(submission)],
    originals: Object.fromEntries(rewritten.map(([path, { bytes }]) => [path, String(bytes)])),
    allowed,
  };
}
