import { allEnded, type Context, reporterFor, withContext } from '../execution/context.js';
import { byRepository, machineOf, openRepositoryGrader } from './grade/repository-grader.js';
import { gradeAttempt } from './grade/result.js';
import { describeReuse, type ResultStore, resultsIn } from './grade/resume.js';
import type { GradingResults, GradingRun, PlannedAttempt } from './plan/plan.js';
import type { Result } from './run/result.js';

/** Grades on this machine. */
export function gradeHere(run: GradingRun): Promise<GradingResults> {
  const { options, plan, terms } = run;
  return withContext(options, async (context) => {
    const machine = machineOf(context.runtime);
    const stored = resultsIn(options, plan, { ...machine, ...terms });
    const results = new Map<PlannedAttempt, Result>();
    // One repository at a time: each holds its whole source in memory.
    for (const attempts of byRepository(plan.attempts))
      for (const [attempt, result] of await gradeRepository(context, run, attempts, stored))
        results.set(attempt, result);
    return { results, machine };
  });
}

async function gradeRepository(
  context: Context,
  { dataset, plan, terms, options }: GradingRun,
  attempts: readonly PlannedAttempt[],
  stored: ResultStore,
): Promise<[PlannedAttempt, Result][]> {
  const task = attempts[0]?.task;
  if (!task) return [];
  const reporter = reporterFor(task.repo.name, options);
  let [done, reused] = [0, 0];
  const shared = { dataset, settings: plan.settings, checks: terms.checks };
  const desk = openRepositoryGrader(context, task, shared, () =>
    reporter.count('grade', done, attempts.length),
  );

  async function grade(attempt: PlannedAttempt): Promise<[PlannedAttempt, Result]> {
    const earlier = await stored.recall(attempt);
    const marked = earlier ?? (await gradeAttempt(attempt, desk, options.signal));
    if (earlier) reused++;
    else await stored.record(attempt, marked);
    reporter.count('grade', ++done, attempts.length);
    return [attempt, marked.result];
  }
  const graded = await allEnded(attempts.map((attempt) => context.inSlot(() => grade(attempt))));
  if (reused > 0) reporter.note(describeReuse(reused, attempts.length));
  return graded;
}
