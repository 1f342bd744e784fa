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
  const byTask = groupBy(counted, ({ instance_id }) => instance_id);
  return new Map([...byTask].map(([id, attempts]) => [id, scoreTask(attempts)]));
}

function scoreTask(results: readonly Result[]): TaskScore {
  const attempts = results.length;
  const resolved = results.filter(({ status }) => status === 'resolved').length;
  const shares = results.map(
    ({ fail_to_pass: { passed, failed } }) => passed.length / (passed.length + failed.length || 1),
  );
  return { attempts, resolved, resolvedRate: resolved / attempts, passRate: mean(shares) };
}

export function score(results: readonly Result[]): Scores {
  const byTask = scoreTasks(results);
  const tasks = [...byTask.values()];
  const resolved = tasks.map(({ resolvedRate }) => resolvedRate);
  const passed = tasks.map(({ passRate }) => passRate);
  const any = tasks.length > 0;
  const tried = new Set(
    results.flatMap((each) => (/^(missing|error)$/.test(each.status) ? [] : each.instance_id)),
  );
  const missing = new Set([...byTask.keys()].filter((id) => !tried.has(id)));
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

/** A task with no prediction counts as failed at every `k`. */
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
