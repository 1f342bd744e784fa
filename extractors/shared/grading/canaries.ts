import { randomBytes } from 'node:crypto';
import { fileOfTest } from '../../../dataset/schema/test-id.js';
import { applyEdits } from '../../../tree/tree.js';
import type { GuardedRun, Submission } from '../../seam/grading.js';
import type { RunRequest, TestRunner } from '../../seam/test-run.js';

/** Runs a submission's tests together with some that must fail, under a name that it cannot know. */
export async function runWithCanaries(
  runner: TestRunner,
  { task, before, solved, edits, allowed = [] }: Submission,
  request: RunRequest,
): Promise<GuardedRun> {
  const name = `test_${randomBytes(8).toString('hex')}`;
  // A new file holds no graded test, so the runner has no reason to load it.
  const added = [...edits.keys()].filter((path) => !solved.has(path));
  const run = await runner.run(applyEdits(before, edits), {
    ...request,
    skip: [...(request.skip ?? []), ...added],
    canary: { name, beside: fileOfTest(task.fail_to_pass[0] ?? '') },
    guard: {
      key: randomBytes(32).toString('hex'),
      changed: [...edits.keys()],
      protected: task.protected,
      allowed,
    },
  });
  const announced = new Set(run.notices?.flatMap(({ kind, subject }) => (kind === 'canary' ? subject : [])));
  const isCanary = (test: string): boolean => announced.has(test) || test.includes(`::${name}`);
  return { ...run, canaries: new Map([...run.results].filter(([test]) => isCanary(test))) };
}
