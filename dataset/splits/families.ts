import { compareText, groupBy } from '../../base/collections.js';
import type { SplitTask } from './queue.js';
import { compareKeys, rank } from './rank.js';

// A family is an original with its variants. They have one solution under different names.

/** Gives each variant its original's repository, also where the original is not among the tasks. */
export function withOrigins(tasks: readonly SplitTask[]): SplitTask[] {
  const originals = tasks.filter(({ variant }) => !variant).sort((a, b) => compareText(a.id, b.id));
  const repositories = new Map(
    originals.flatMap(({ id, repository }) => [id, slugOf(id)].map((key) => [key, repository] as const)),
  );
  return tasks.map((task) => {
    if (!task.variant) return task;
    const { of } = task.variant;
    return { ...task, repository: repositories.get(of) ?? repositories.get(slugOf(of)) ?? slugOf(of) };
  });
}

/**
 * One of each family among the eligible tasks: a variant where there is one, since memory cannot solve it.
 * It takes its original's place in the draw, and overlaps whatever its family does.
 */
export function oneOfEach(
  eligible: readonly SplitTask[],
  all: readonly SplitTask[],
  seed: number,
): SplitTask[] {
  const byId = new Map(all.map((task) => [task.id, task]));
  const orderOf = (task: SplitTask): number[] => [Number(!task.variant), rank(seed, task.feature_key)];
  const chosen = new Map(
    [...groupBy(eligible, familyOf)].map(([family, members]) => [
      family,
      members.reduce((best, next) => (compareKeys(orderOf(next), orderOf(best)) < 0 ? next : best)),
    ]),
  );
  const standIn = (id: string): string => chosen.get(byId.get(id)?.variant?.of ?? id)?.id ?? id;
  return [...chosen].map(([family, task]) => {
    const original = byId.get(family) ?? task;
    const overlaps = [task, original].flatMap((each) => [...each.overlaps, ...each.parts]).map(standIn);
    return { ...task, feature_key: original.feature_key, overlaps, parts: [] };
  });
}

function familyOf({ id, variant }: SplitTask): string {
  return variant?.of ?? id;
}

/** An id starts with its repository's name. */
function slugOf(id: string): string {
  return id.replace(/\..*/, '').toLowerCase();
}
