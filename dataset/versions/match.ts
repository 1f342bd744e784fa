import { compareText } from '../../base/collections.js';
import { featureName } from '../schema/identity.js';
import type { Removed, Task } from '../schema/task.js';

/** What it takes to recognise a feature at another commit. */
export type Version = Pick<Task, 'id' | 'feature_key' | 'level' | 'variant'> & {
  removed: readonly Definition[];
};

type Definition = Pick<Removed, 'file' | 'name' | 'kind'>;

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
        const share = likeness(before, after);
        return share > 0 ? [{ before, after, score: share + Number(hasSameName(before, after)) }] : [];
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

const hasSameName = (a: Version, b: Version): boolean => featureName(a.id) === featureName(b.id);
const placeOf = ({ file, name }: Definition): string => `${file}::${name}`;

/** The share of their definitions that both have, or 0 if they are different features. */
function likeness(a: Version, b: Version): number {
  if (a.level !== b.level) return 0;
  const shareOf = (keyOf: (definition: Definition) => string): number => {
    const [own, other] = [new Set(a.removed.map(keyOf)), new Set(b.removed.map(keyOf))];
    const both = [...own].filter((key) => other.has(key)).length;
    return both / Math.max(1, own.size + other.size - both);
  };
  const names = shareOf(({ name }) => name);
  if (names === 0 || hasSameName(a, b)) return names;
  // One name, such as `main` or `Command`, may well stand for different things in two files.
  const others = topLevelNames(b);
  const hasSeveral = [...topLevelNames(a)].filter((name) => others.has(name)).length > 1;
  const share = hasSeveral ? names : shareOf(placeOf);
  return share > SHARED ? share : 0;
}

/** Functions and classes only: a framework dictates the names of members, and habit those of values such as `logger`. */
function topLevelNames({ removed }: Version): Set<string> {
  const code = removed.filter(({ kind }) => kind === 'function' || kind === 'class' || kind === 'method');
  return new Set(code.map(({ name }) => name.replace(/\..*/, '')));
}

/**
 * The later task that is most like this one, and of equals the newest. Several tasks may have the same.
 * A name does not count, since a part may share it with the large task that holds it.
 */
function closest(
  task: Version,
  siblings: readonly Version[],
  later: readonly Version[],
): Version | undefined {
  const same = later.findLast(({ feature_key }) => feature_key === task.feature_key);
  if (same || task.variant) return same;
  const offers = later.flatMap((after) => {
    const share = after.variant ? 0 : likeness(task, after);
    // It has not moved to a place that another feature held all along.
    const isFree = (): boolean => overlap(task, after) || !siblings.some((other) => overlap(other, after));
    return share > 0 && isFree() ? [{ after, share }] : [];
  });
  return offers.sort((a, b) => a.share - b.share).at(-1)?.after;
}

function overlap(a: Version, b: Version): boolean {
  const places = new Set(a.removed.map(placeOf));
  return !a.variant && b.removed.some((definition) => places.has(placeOf(definition)));
}

/** Takes one project's tasks by commit, oldest first. Gives the id of the newest version by that of each older one. */
export function findSuccessors(commits: readonly (readonly Version[])[]): Map<string, string> {
  const successors = new Map<string, string>();
  for (const [index, tasks] of [...commits.entries()].reverse()) {
    const later = commits.slice(index + 1).flat();
    for (const task of tasks) {
      const next = closest(task, tasks, later);
      if (next) successors.set(task.id, successors.get(next.id) ?? next.id);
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
