import { fileOfTest, type TestId } from '../../../dataset/schema/test-id.js';
import { applyEdits, type Tree } from '../../../tree/tree.js';
import type { MutationRequest, MutationResult, Mutator } from '../../seam/mutation.js';
import { isHang, passed, type TestRun, type TestRunner } from '../../seam/test-run.js';
import { findInvalid } from '../edit/invalid.js';
import { readMutations } from './mutations.js';

/** Tests each mutant in a run of its own, with the test files that reach it. */
export function typescriptMutator(runner: TestRunner): Mutator {
  const runOn = (tree: Tree, only: readonly TestId[], { limits }: MutationRequest): Promise<TestRun> =>
    runner.run(tree, { limits, only, onlyListed: true, stopAfterFailures: 1, stopAtHang: true });

  return {
    read: readMutations,
    async run(tree, request) {
      const { mutants, tests } = request;
      const control = await runOn(tree, tests, request);
      if (!tests.every((test) => passed(control, test)))
        return { results: mutants.map(() => ({ status: 'unknown', seconds: 0 })), log: control.log };

      const results: MutationResult[] = [];
      for (const { edits, reaching } of mutants) {
        const mutant = applyEdits(tree, edits);
        // A test may need those before it in its file.
        const files = new Set(reaching.map(fileOfTest));
        const only = tests.filter((test) => files.has(fileOfTest(test)));
        if (findInvalid(mutant, [...edits.keys()]).size > 0) results.push({ status: 'invalid', seconds: 0 });
        else if (only.length === 0) results.push({ status: 'passed', seconds: 0 });
        else results.push(verdictOf(await runOn(mutant, only, request), only));
      }
      return { results, log: '' };
    },
  };
}

function verdictOf(run: TestRun, tests: readonly TestId[]): MutationResult {
  const { seconds } = run;
  if (tests.every((test) => passed(run, test))) return { status: 'passed', seconds };
  if (run.wasKilled) return { status: 'unknown', seconds };
  const hasHung = run.status === 'timed-out' || [...run.results.values()].some(isHang);
  return { status: hasHung ? 'hung' : 'failed', seconds };
}
