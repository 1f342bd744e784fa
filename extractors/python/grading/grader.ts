import { randomBytes } from 'node:crypto';
import type { EnvironmentRecord } from '../../../dataset/repository.js';
import type { Environment } from '../../../runtime/runtime.js';
import { applyEdits } from '../../../tree/tree.js';
import type { Grader } from '../../grading.js';
import { fileOfTest } from '../../test-run.js';
import { pytestRunner } from '../pytest/runner.js';
import { faultOf } from './fault.js';
import { listInstalled } from './installed.js';
import { review } from './review.js';
import { findSteering } from './steering.js';

export function pythonGrader(environment: Environment, record: EnvironmentRecord): Grader {
  let modules: Promise<ReadonlySet<string>> | undefined;
  const installed = (): Promise<ReadonlySet<string>> => (modules ??= listInstalled(environment));

  return {
    findSteering: (submission) => findSteering(submission, { cwd: record.settings.pytest.cwd, installed }),
    async run({ task, before, solved, edits }, request) {
      const settings = { ...record.settings, import_roots: task.import_roots };
      const runner = pytestRunner(environment, { ...record, settings }, { shared: false });
      const name = `test_${randomBytes(8).toString('hex')}`;
      // A new file holds no graded test, so pytest has no reason to load it.
      const added = [...edits.keys()].filter((path) => !solved.has(path));
      const run = await runner.run(applyEdits(before, edits), {
        ...request,
        skip: [...(request.skip ?? []), ...added],
        canary: { name, beside: fileOfTest(task.fail_to_pass[0] ?? '') },
      });
      return { ...run, canaries: new Map([...run.results].filter(([test]) => test.includes(`::${name}`))) };
    },
    faultOf,
    review,
  };
}
