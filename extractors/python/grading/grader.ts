import { z } from 'zod';
import type { Memo } from '../../../base/memo.js';
import type { Environment } from '../../../runtime/runtime.js';
import { applyEdits, type Tree } from '../../../tree/tree.js';
import type { Grader, Submission } from '../../seam/grading.js';
import type { RunRequest } from '../../seam/test-run.js';
import { guardOf, runWithCanaries } from '../../shared/grading/canaries.js';
import { review } from '../../shared/grading/review.js';
import { testRunner } from '../../shared/runner/runner.js';
import { pytestLauncher } from '../pytest/runner.js';
import { askProbe } from '../sandbox/probe.js';
import type { PythonEnvironment } from '../settings/schema.js';
import { answerInputs } from '../study/fresh-inputs.js';
import { loadParser } from '../syntax/parser.js';
import { bytecodeFor, compileTests } from './bytecode.js';
import { findEmptyFunctions } from './empty-functions.js';
import { faultOf } from './fault.js';
import { shapeReader } from './shape.js';
import { findSteering } from './steering.js';
import { findSuspicious } from './suspicion.js';

export function pythonGrader(environment: Environment, record: PythonEnvironment, memo: Memo): Grader {
  let listing: Promise<Set<string>> | undefined;
  const installed = (): Promise<Set<string>> =>
    (listing ??= listInstalled(environment).catch((error: unknown) => {
      // A fault of the machine may pass.
      listing = undefined;
      throw error;
    }));

  // Every level-1 task of a repository has its source as the solved tree.
  let source: Promise<Tree> | undefined;
  function compiled(submission: Submission, request: RunRequest): Promise<Tree> | Tree {
    const { task, solved } = submission;
    if (task.level === 2) return new Map();
    source ??= memo
      .remember(
        ['bytecode', solved],
        // The guard compiles its checks into the tests.
        () =>
          compileTests(environment, record, solved, {
            ...request,
            guard: guardOf({ ...submission, edits: new Map() }),
          }),
        ({ size }) => size > 0,
      )
      // It only saves time, and a fault of the machine will show in the run itself.
      .catch(() => new Map());
    return source;
  }

  return {
    findSteering: (submission) => findSteering(submission, { cwd: record.settings.pytest.cwd, installed }),
    async run(submission, request) {
      // For `review`, which is called after a run and is synchronous.
      await loadParser();
      const { task, before, edits } = submission;
      const bytecode = bytecodeFor(applyEdits(before, edits), await compiled(submission, request));
      const settings = { ...record.settings, import_roots: task.import_roots };
      const runner = testRunner(environment, pytestLauncher({ ...record, settings }, bytecode));
      return runWithCanaries(runner, submission, request);
    },
    findSuspicious: (submission, isResolved) => [
      ...findSuspicious(submission),
      ...(isResolved ? findEmptyFunctions(submission) : []),
    ],
    async answer(submission, questions) {
      const { task, before, edits } = submission;
      const tree = applyEdits(before, edits);
      const bytecode = bytecodeFor(tree, await compiled(submission, { limits: questions.limits }));
      const settings = { ...record.settings, import_roots: task.import_roots };
      return answerInputs(environment, pytestLauncher({ ...record, settings }, bytecode), tree, questions);
    },
    faultOf,
    review: (submission) => review(submission, shapeReader),
  };
}

/** The top-level modules of the standard library and of every installed package, in lower case. */
async function listInstalled(environment: Environment): Promise<Set<string>> {
  const job = { module: 'modules', input: new Map(), purpose: 'list its modules', shared: false };
  const file = (await askProbe(environment, job)).get('modules');
  const { names } = z.object({ names: z.array(z.string()) }).parse(JSON.parse(String(file?.bytes)));
  return new Set(names.map((name) => name.toLowerCase()));
}
