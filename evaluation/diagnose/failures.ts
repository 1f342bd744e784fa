import { groupBy } from '../../base/collections.js';
import type { TestId } from '../../dataset/schema/test-id.js';
import type { Grader, GuardedRun } from '../../extractors/seam/grading.js';
import { describeProblem, type Problem } from '../../extractors/seam/test-run.js';
import { type Judgement, problemOf } from '../grade/judge.js';
import type { AttemptDiagnosis } from '../run/result.js';

type Kind = AttemptDiagnosis['failures'][number]['kind'];

export interface Failure {
  test: TestId;
  kind: Kind;
  problem: Problem;
}

const KEPT_MESSAGES = 20;

export function listFailures(verdict: Judgement, run: GuardedRun, grader: Grader): Failure[] {
  const kindOf = (problem: Problem, otherwise: Kind): Kind => {
    if (problem.type === 'NotRun') return verdict.status === 'timeout' ? 'timeout' : 'not-run';
    return problem.type === 'Hang' ? 'timeout' : otherwise;
  };
  const describe = (test: TestId, isNew: boolean): Failure => {
    const problem = problemOf(run, test);
    const fault = problem.type === 'Skipped' ? 'not-run' : grader.faultOf(problem);
    return { test, problem, kind: kindOf(problem, isNew ? fault : 'regression') };
  };
  return [
    ...verdict.fail_to_pass.failed.map((test) => describe(test, true)),
    ...verdict.pass_to_pass.failed.map((test) => describe(test, false)),
  ];
}

export function countBy(
  failures: readonly Failure[],
  keyOf: (failure: Failure) => string,
): Record<string, number> {
  return Object.fromEntries([...groupBy(failures, keyOf)].map(([key, group]) => [key, group.length]));
}

/** A file that does not load fails all its tests with one message. */
export function distinctFailures(failures: readonly Failure[]): AttemptDiagnosis['failures'] {
  const groups = groupBy(failures, ({ kind, problem }) => `${kind} ${describeProblem(problem)}`);
  return [...groups.values()]
    .flatMap((group) =>
      group.slice(0, 1).map(({ kind, test, problem }) => ({
        kind,
        message: describeProblem(problem),
        test,
        tests: group.length,
      })),
    )
    .sort((a, b) => b.tests - a.tests)
    .slice(0, KEPT_MESSAGES);
}
