import { mean } from 'simple-statistics';
import { groupBy } from '../../base/collections.js';
import type { Scores } from '../run/report.js';
import type { Result } from '../run/result.js';
import { meanInterval } from './interval.js';

/** A task's attempts, averaged. */
export interface TaskScore {
  attempts: number;
  resolved: number;
  resolvedRate: number;
  passRate: number;
}

/** By task id. An error says nothing of a prediction, so it is left out. */
export function scoreTasks(results: readonly Result[]): Map<string, TaskScore> {
  const counted = results.filter(({ status }) => status !== 'error');
  return new Map(
    [...groupBy(counted, ({ instance_id }) => instance_id)].map(([id, attempts]) => {
      const resolved = attempts.filter(({ status }) => status === 'resolved').length;
      const shares = attempts.map(
        ({ fail_to_pass: { passed, failed } }) => passed.length / (passed.length + failed.length || 1),
      );
      return [
        id,
        {
          attempts: attempts.length,
          resolved,
          resolvedRate: resolved / attempts.length,
          passRate: mean(shares),
        },
      ];
    }),
  );
}

export function score(results: readonly Result[]): Scores {
  const byTask = scoreTasks(results);
  const tasks = [...byTask.values()];
  const [resolved, passed] = [
    tasks.map(({ resolvedRate }) => resolvedRate),
    tasks.map(({ passRate }) => passRate),
  ];
  const any = tasks.length > 0;
  const missing = new Set(
    results.filter(({ status }) => status === 'missing').map(({ instance_id }) => instance_id),
  );
  return {
    tasks: tasks.length,
    attempts: results.filter(({ status }) => status !== 'error').length,
    resolved_rate: any ? mean(resolved) : null,
    resolved_interval: any ? meanInterval(resolved) : null,
    pass_rate: any ? mean(passed) : null,
    pass_interval: any ? meanInterval(passed) : null,
    pass_at_k: passAtEachK(byTask, missing),
  };
}

/** A task with no prediction fails however many attempts the others had. */
function passAtEachK(
  tasks: ReadonlyMap<string, TaskScore>,
  missing: ReadonlySet<string>,
): Scores['pass_at_k'] {
  const most = [...tasks.values()].reduce((max, { attempts }) => Math.max(max, attempts), 0);
  const ks = Array.from({ length: most }, (_, index) => index + 1);
  return ks
    .filter((k) => k <= 10 || k % 10 === 0 || Number.isInteger(Math.log2(k)) || k === most)
    .map((k) => {
      const chances = [...tasks].flatMap(([id, task]) => {
        if (missing.has(id)) return [0];
        return task.attempts >= k ? [passAt(k, task)] : [];
      });
      return { k, rate: mean(chances), interval: meanInterval(chances), tasks: chances.length };
    });
}

/** The chance that `k` of the attempts, drawn without putting any back, hold a resolved one. */
function passAt(k: number, { attempts, resolved }: TaskScore): number {
  let none = 1;
  for (let drawn = 0; drawn < k; drawn++)
    none *= Math.max(0, attempts - resolved - drawn) / (attempts - drawn);
  return 1 - none;
}
