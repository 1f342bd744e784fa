import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Cost } from './cost.js';
import { type Done, extractMetered } from './featcarve.js';
import type { Bench } from './step.js';

const LOOK_EVERY_MS = 50;

export interface TaskCosts {
  done: Done;
  cost: Cost;
  /** Processor seconds by task id. They add up to the whole cost. */
  byTask: Map<string, number>;
}

/**
 * Extracts one repository with one job, so that a task costs what was spent since the one before it was stored,
 * refused candidates included. What a dry run costs, and the end, are shared equally.
 */
export async function costOfEachTask(request: object, out: string, bench: Bench): Promise<TaskCosts> {
  const run = (...flags: string[]): ReturnType<typeof extractMetered> =>
    extractMetered([request], ['--out', out, '--force', ...flags], { ...bench, jobs: 1 });
  const start = (await run('--dry-run')).cost.cpu;

  const [storedAt, tasks] = [new Map<string, number>(), join(out, 'tasks')];
  const looking = setInterval(() => {
    for (const id of existsSync(tasks) ? readdirSync(tasks) : [])
      if (!storedAt.has(id)) storedAt.set(id, Date.now() / 1000);
  }, LOOK_EVERY_MS);
  const { done: all, cost } = await run().finally(() => clearInterval(looking));
  const [done] = all;
  if (!done) throw new Error('The extraction gave no result.');

  const own = new Map<string, number>();
  let spent = start;
  for (const [id, time] of storedAt) {
    if (!done.tasks.some((task) => task.id === id)) continue;
    const now = cost.timeline.find(([at]) => at >= time)?.[1] ?? cost.cpu;
    own.set(id, now - spent);
    spent = now;
  }
  const share = (start + cost.cpu - spent) / own.size;
  return { done, cost, byTask: new Map([...own].map(([id, seconds]) => [id, seconds + share])) };
}
