import { allEnded, reporterFor, withContext } from '../execution/context.js';
import { byRepository, machineOf, repositoryGrader } from './grade/repository-grader.js';
import { describeReuse, ResultStore } from './grade/result-store.js';
import type { GradingPlan, GradingResults, PlannedAttempt } from './plan/plan.js';
import type { Result } from './run/result.js';

/** Grades on this machine. */
export function gradeHere(plan: GradingPlan): Promise<GradingResults> {
  const { dataset, settings, options } = plan;
  const inputs = { dataset, settings, checks: options.checks ?? [] };
  return withContext(options, async (context) => {
    const machine = machineOf(context.runtime);
    const store = new ResultStore(plan, machine);
    const results = new Map<PlannedAttempt, Result>();
    // One repository at a time: each holds its whole source in memory.
    for (const attempts of byRepository(plan.attempts)) {
      const reporter = reporterFor(attempts[0]?.task.repo.name ?? '', options);
      let [done, reused] = [0, 0];
      const grade = repositoryGrader(context, inputs, () => reporter.count('grade', done, attempts.length));
      const gradeOrReuse = async (attempt: PlannedAttempt): Promise<void> => {
        const earlier = await store.find(attempt);
        const graded = earlier ?? (await grade(attempt));
        if (earlier) reused++;
        else await store.save(attempt, graded);
        results.set(attempt, graded.result);
        reporter.count('grade', ++done, attempts.length);
      };
      await allEnded(attempts.map((attempt) => context.inSlot(() => gradeOrReuse(attempt))));
      if (reused > 0) reporter.note(describeReuse(reused, attempts.length));
    }
    return { results, machine };
  });
}
