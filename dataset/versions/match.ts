import { compareText } from '../../base/collections.js';
import { featureName } from '../schema/identity.js';
import type { Task } from '../schema/task.js';

/** What it takes to recognise a feature at another commit. */
export type Version = Pick<Task, 'id' | 'feature_key' | 'level' | 'variant'> & {
  removed: readonly { file: string; name: string }[];
};

/** Under another name, it is the same feature if more than this share of the two's definitions is in both. */
const SHARED = 0.5;

/** Pairs one commit's tasks with those of another, each at most once. Gives the new task by the old one's id. */
export function matchFeatures<T extends Version>(old: readonly T[], fresh: readonly T[]): Map<string, T> {
  const byKey = new Map(fresh.map((task) => [task.feature_key, task]));
  const pairs = new Map<string, T>();
  for (const { id, feature_key } of old) {
    const same = byKey.get(feature_key);
    if (same) pairs.set(id, same);
  }

  // A key changes when its feature gains a helper, is renamed or moves.
  const taken = new Set(pairs.values());
  const candidates = fresh.filter((task) => !task.variant && !taken.has(task));
  const offers = old
    .filter(({ id, variant }) => !variant && !pairs.has(id))
    .flatMap((before) =>
      candidates.flatMap((after) => {
        const score = likeness(before, after);
        return score > SHARED ? [{ before, after, score }] : [];
      }),
    )
    .sort((a, b) => b.score - a.score || compareText(a.before.id + a.after.id, b.before.id + b.after.id));
  for (const { before, after } of offers) {
    if (pairs.has(before.id) || taken.has(after)) continue;
    pairs.set(before.id, after);
    taken.add(after);
  }
  return pairs;
}

function likeness(a: Version, b: Version): number {
  if (a.level !== b.level) return 0;
  const shareOf = (keyOf: (definition: Version['removed'][number]) => string): number => {
    const [own, other] = [new Set(a.removed.map(keyOf)), new Set(b.removed.map(keyOf))];
    const both = [...own].filter((key) => other.has(key)).length;
    return both / Math.max(1, own.size + other.size - both);
  };
  const names = shareOf(({ name }) => name);
  if (names > 0 && featureName(a.id) === featureName(b.id)) return 1 + names;
  // One name, such as `main`, may well stand for different things in two files.
  const hasSeveral = Math.min(a.removed.length, b.removed.length) > 1;
  return hasSeveral ? names : shareOf(({ file, name }) => `${file}::${name}`);
}

/** Takes one project's tasks by commit, oldest first. Gives the id of the newest version by that of each older one. */
export function findSuccessors(commits: readonly (readonly Version[])[]): Map<string, string> {
  const successors = new Map<string, string>();
  for (const [index, tasks] of [...commits.entries()].reverse()) {
    for (const later of commits.slice(index + 1)) {
      if (tasks.every(({ id }) => successors.has(id))) break;
      for (const [old, { id }] of matchFeatures(tasks, later))
        if (!successors.has(old)) successors.set(old, successors.get(id) ?? id);
    }
  }
  // A variant leaves with its original. Where that is gone from the disk, its id still names the feature.
  const all = commits.flat();
  for (const [index, tasks] of commits.entries()) {
    for (const { id, variant } of tasks) {
      if (!variant || successors.has(id)) continue;
      const heir = all.some((task) => task.id === variant.of)
        ? successors.get(variant.of)
        : commits
            .slice(index + 1)
            .flat()
            .findLast((task) => !task.variant && featureName(task.id) === featureName(variant.of))?.id;
      if (heir) successors.set(id, heir);
    }
  }
  return successors;
}
