import { groupBy } from '../../base/collections.js';
import type { TestId } from '../../dataset/schema/test-id.js';
import type { Grader, GuardedRun } from '../../extractors/seam/grading.js';
import { describeProblem, type Problem, resultOf } from '../../extractors/seam/test-run.js';
import type { AttemptDiagnosis, Judgement } from '../run/result.js';

type Kind = AttemptDiagnosis['failures'][number]['kind'];

interface Failure {
  test: TestId;
  kind: Kind;
  problem: Problem;
}

const KEPT_MESSAGES = 20;

/** Why a test did not pass. */
export function problemOf(run: GuardedRun, test: TestId): Problem {
  const result = resultOf(run, test);
  if (result?.outcome === 'xfailed' || result?.outcome === 'xpassed')
    return { type: 'Skipped', message: 'it was marked as expected to fail' };
  if (result) return result.problem ?? { type: 'Failed', message: '' };
  return run.problem ?? { type: 'NotRun', message: 'the test never reported' };
}

export function listFailures(judgement: Judgement, run: GuardedRun, grader: Grader): Failure[] {
  const kindOf = (problem: Problem, otherwise: Kind): Kind => {
    if (problem.type === 'NotRun') return judgement.status === 'timeout' ? 'timeout' : 'not-run';
    return problem.type === 'Hang' ? 'timeout' : otherwise;
  };
  const describe = (test: TestId, isNew: boolean): Failure => {
    const problem = problemOf(run, test);
    const fault = problem.type === 'Skipped' ? 'not-run' : grader.faultOf(problem);
    return { test, problem, kind: kindOf(problem, isNew ? fault : 'regression') };
  };
  return [
    ...judgement.fail_to_pass.failed.map((test) => describe(test, true)),
    ...judgement.pass_to_pass.failed.map((test) => describe(test, false)),
  ];
}

export function countBy(
  failures: readonly Failure[],
  keyOf: (failure: Failure) => string,
): Record<string, number> {
  return Object.fromEntries([...groupBy(failures, keyOf)].map(([key, group]) => [key, group.length]));
}

/** Groups failures by message, since a file that does not load fails all its tests alike. */
export function distinctFailures(failures: readonly Failure[]): AttemptDiagnosis['failures'] {
  return [...groupBy(failures, ({ kind, problem }) => `${kind} ${describeProblem(problem)}`).values()]
    .map((group) => {
      const { kind, problem, test } = group[0];
      return { kind, message: describeProblem(problem), test, tests: group.length };
    })
    .sort((a, b) => b.tests - a.tests)
    .slice(0, KEPT_MESSAGES);
}
