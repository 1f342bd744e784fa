import { compareText, groupBy, lookUp } from '../../base/collections.js';
import type { Task } from '../../dataset/schema/task.js';
import type { GradingPlan } from '../plan/plan.js';
import type { Report, Scores } from '../run/report.js';
import { type Result, type Status, statusSchema } from '../run/result.js';
import { score } from './scores.js';

export function summarise(
  plan: GradingPlan,
  results: Result[],
  grading: Report['grading'],
  graded: readonly Task[] = plan.attempts.map(({ task }) => task),
): Report {
  const tasks = new Map(graded.map((task) => [task.id, task]));
  const by = (keyOf: (task: Task) => string | undefined): Record<string, Scores> => {
    const groups = [...groupBy(results, ({ instance_id }) => keyOf(lookUp(tasks, instance_id)))];
    const scored = groups.flatMap(([key, group]) =>
      key === undefined ? [] : [[key, score(group)] as const],
    );
    return Object.fromEntries(scored.sort(([a], [b]) => compareText(a, b)));
  };
  const count = (wanted: Status): number => results.filter(({ status }) => status === wanted).length;
  const claims = results.filter(({ claimed_finished, status }) => claimed_finished && status !== 'error');

  return {
    format: 1,
    ...score(results),
    dataset: plan.dataset.dir,
    predictions: plan.source,
    dataset_tasks: plan.datasetTasks,
    statuses: Object.fromEntries(
      statusSchema.options.map((status) => [status, count(status)]),
    ) as Report['statuses'],
    claims: { made: claims.length, denied: claims.filter(({ status }) => status !== 'resolved').length },
    by: {
      level: by(({ level }) => String(level)),
      repository: by(({ repo }) => repo.name),
      stratum: by(({ difficulty }) => difficulty?.stratum),
      spec: by(() => plan.settings.spec),
    },
    settings: plan.settings,
    grading,
    warnings: plan.warnings,
    results,
  };
}
