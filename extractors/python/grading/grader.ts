import { randomBytes } from 'node:crypto';
import type { Memo } from '../../../base/memo.js';
import { fileOfTest } from '../../../dataset/schema/test-id.js';
import type { Environment } from '../../../runtime/runtime.js';
import { applyEdits, type Tree } from '../../../tree/tree.js';
import type { Grader, Submission } from '../../seam/grading.js';
import type { RunRequest } from '../../seam/test-run.js';
import { compileTests, pytestRunner } from '../pytest/runner.js';
import type { PythonEnvironment } from '../settings/schema.js';
import { loadParser } from '../syntax/parser.js';
import { bytecodeFor } from './bytecode.js';
import { faultOf } from './fault.js';
import { listInstalled } from './installed.js';
import { review } from './review.js';
import { findSteering } from './steering.js';

export function pythonGrader(environment: Environment, record: PythonEnvironment, memo: Memo): Grader {
  let modules: Promise<ReadonlySet<string>> | undefined;
  const installed = (): Promise<ReadonlySet<string>> => (modules ??= listInstalled(environment));

  // Every level-1 task of a repository has its source as the solved tree.
  let source: Promise<Tree> | undefined;
  function compiled({ task, solved }: Submission, request: RunRequest): Promise<Tree> | Tree {
    if (task.level === 2) return new Map();
    source ??= memo
      .remember(
        ['bytecode', solved],
        () => compileTests(environment, record, solved, request),
        ({ size }) => size > 0,
      )
      // It only saves time, and a fault of the machine will show in the run itself.
      .catch(() => new Map());
    return source;
  }

  return {
    findSteering: (submission) => findSteering(submission, { cwd: record.settings.pytest.cwd, installed }),
    async run(submission, request) {
      // For `review`, which follows a run and cannot wait.
      await loadParser();
      const { task, before, solved, edits } = submission;
      const tree = applyEdits(before, edits);
      const bytecode = bytecodeFor(tree, await compiled(submission, request));
      const settings = { ...record.settings, import_roots: task.import_roots };
      const runner = pytestRunner(environment, { ...record, settings }, bytecode);
      const name = `test_${randomBytes(8).toString('hex')}`;
      // A new file holds no graded test, so pytest has no reason to load it.
      const added = [...edits.keys()].filter((path) => !solved.has(path));
      const run = await runner.run(tree, {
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
