import fc from 'fast-check';
import { expect, test } from 'vitest';
import { groupBy } from '../../../base/collections.js';
import { chooseSplits } from '../../../dataset/splits/choose.js';
import type { SplitTask } from '../../../dataset/splits/queue.js';
import type { SplitSettings } from '../../../dataset/splits/settings.js';

fc.configureGlobal({ seed: 6, numRuns: 150 });

type Traits = Partial<SplitTask>;

function contenders(traits: readonly Traits[], prefix = 't'): SplitTask[] {
  return traits.map((own, index) => ({
    ...{
      id: `${prefix}${index}`,
      feature_key: `${prefix}${index}`,
      repository: 'a',
      level: 1,
      stratum: null,
    },
    ...{ overlaps: [], parts: [], flags: [], decision: null, seconds: 1 },
    ...own,
  }));
}

function choose(tasks: readonly SplitTask[], settings: Partial<SplitSettings>): Record<string, SplitTask[]> {
  const splits = chooseSplits(tasks, { lite: 1, fast: 100, seed: 0, holdout: null, ...settings });
  return Object.fromEntries(
    splits.map(({ name, ids }) => [name, tasks.filter(({ id }) => ids.includes(id))]),
  );
}

const plain = {
  repository: fc.constantFrom('a', 'b', 'c', 'd', 'e'),
  level: fc.constantFrom(1, 2),
  stratum: fc.constantFrom('S1', 'S2', 'S3', 'S4', null),
};
const mixed = {
  ...plain,
  seconds: fc.constantFrom(1, 40, 900),
  flags: fc.constantFrom([], [], ['weak-tests']),
  overlaps: fc.array(
    fc.nat(60).map((index) => `t${index}`),
    { maxLength: 1 },
  ),
  decision: fc.option(fc.record({ decision: fc.constantFrom('accept', 'reject') }), { freq: 2 }),
};
const tasksOf = (traits: Record<string, fc.Arbitrary<unknown>>, prefix?: string) =>
  fc.array(fc.record(traits), { maxLength: 80, size: 'max' }).map((all) => contenders(all, prefix));
const anySettings = fc
  .record({ lite: fc.integer({ min: 1, max: 20 }), more: fc.nat(30), seed: fc.nat() })
  .map(({ lite, more, seed }) => ({ lite, fast: lite + more, seed, holdout: 0.25 }));

/** No group has two members more than another that still has tasks to give. */
function expectBalance(chosen: SplitTask[], pool: SplitTask[], groupOf: (task: SplitTask) => unknown): void {
  const groups = [...groupBy(pool, groupOf).values()].map((group) => ({
    size: group.length,
    taken: group.filter((task) => chosen.includes(task)).length,
  }));
  const most = Math.max(...groups.map(({ taken }) => taken));
  for (const { size, taken } of groups) expect(taken).toBeGreaterThanOrEqual(Math.min(size, most - 1));
}

test('lite is in fast, fast is in full, and each is as large as it can be', () => {
  fc.assert(
    fc.property(tasksOf(mixed), anySettings, (tasks, settings) => {
      const { lite, fast, full } = choose(tasks, settings);
      const trusted = full.filter(({ flags, decision }) => flags.length === 0 || decision);
      expect(full).toEqual(tasks.filter(({ decision }) => decision?.decision !== 'reject'));
      expect(fast.filter((task) => !trusted.includes(task))).toEqual([]);
      expect(lite.filter((task) => !fast.includes(task))).toEqual([]);
      expect(fast).toHaveLength(Math.min(settings.fast, trusted.length));
      expect(lite).toHaveLength(Math.min(settings.lite, trusted.length));
    }),
  );
});

test('the order of the tasks does not matter', () => {
  const shuffled = tasksOf(mixed).chain((tasks) =>
    fc.tuple(fc.constant(tasks), fc.shuffledSubarray(tasks, { minLength: tasks.length })),
  );
  fc.assert(
    fc.property(shuffled, anySettings, ([tasks, reordered], settings) => {
      expect(chooseSplits(reordered, settings)).toEqual(chooseSplits(tasks, settings));
    }),
  );
});

test('the seed decides the draw', () => {
  const tasks = contenders(Array(50).fill({}));
  const draws = [0, 1, 2].map((seed) => JSON.stringify(choose(tasks, { lite: 10, seed }).lite));
  expect(new Set(draws).size).toBe(3);
});

test('repositories, their levels and the strata of each level are balanced', () => {
  fc.assert(
    fc.property(tasksOf(plain), anySettings, (tasks, settings) => {
      const { lite, fast } = choose(tasks, settings);
      for (const chosen of [lite, fast]) {
        expectBalance(chosen, tasks, ({ repository }) => repository);
        for (const own of groupBy(tasks, ({ repository }) => repository).values()) {
          expectBalance(chosen, own, ({ level }) => level);
          for (const atLevel of groupBy(own, ({ level }) => level).values()) {
            expectBalance(chosen, atLevel, ({ stratum }) => stratum);
          }
        }
      }
    }),
  );
});

test('a new repository displaces only as many members as it brings', () => {
  const newcomers = tasksOf({ ...plain, repository: fc.constant('new') }, 'n');
  const old = tasksOf({ ...mixed, seconds: fc.constant(1) });
  fc.assert(
    fc.property(old, newcomers, anySettings, (tasks, more, settings) => {
      const [before, after] = [choose(tasks, settings), choose([...tasks, ...more], settings)];
      for (const name of ['lite', 'fast']) {
        expect(after[name].filter((task) => !before[name].includes(task) && !more.includes(task))).toEqual(
          [],
        );
      }
    }),
  );
});

test('a split has overlapping tasks only when every task left out overlaps a member', () => {
  const clash = (a: SplitTask, b: SplitTask) =>
    a !== b && a.repository === b.repository && (a.overlaps.includes(b.id) || b.overlaps.includes(a.id));
  const overlaps = fc.array(
    fc.nat(30).map((index) => `t${index}`),
    { maxLength: 6 },
  );
  fc.assert(
    fc.property(tasksOf({ ...plain, overlaps }), anySettings, (tasks, settings) => {
      const { fast } = choose(tasks, settings);
      const isFree = (task: SplitTask) => !fast.some((member) => clash(task, member));
      if (!fast.every(isFree))
        expect(tasks.filter((task) => !fast.includes(task) && isFree(task))).toEqual([]);
    }),
  );
});

test('train and test divide full by repository, and neither is empty if there are two', () => {
  fc.assert(
    fc.property(tasksOf(mixed), anySettings, (tasks, settings) => {
      const { full, train, test } = choose(tasks, settings);
      const heldOut = new Set(test.map(({ repository }) => repository));
      expect(train).toEqual(full.filter(({ repository }) => !heldOut.has(repository)));
      expect(train.length + test.length).toBe(full.length);
      expect(train.length > 0 && test.length > 0).toBe(groupBy(full, (task) => task.repository).size > 1);
    }),
  );
});

test('test gets its share when the repositories allow it', () => {
  const tasks = contenders(Array.from({ length: 100 }, (_, index) => ({ repository: `r${index % 20}` })));
  expect(choose(tasks, { holdout: 0.2 }).test).toHaveLength(20);
});

test('fast favours a quick repository, and lite does not', () => {
  const tasks = contenders([...Array(40).fill({}), ...Array(40).fill({ repository: 'slow', seconds: 200 })]);
  const { lite, fast } = choose(tasks, { lite: 8, fast: 20 });
  const slowIn = (split: SplitTask[]) => split.filter(({ repository }) => repository === 'slow').length;
  expect([slowIn(fast), slowIn(lite)]).toEqual([4, 4]);
});

test('one feature at two commits counts as an overlap', () => {
  const tasks = contenders([...Array(9).fill({ feature_key: 'same' }), {}, {}]);
  const keys = choose(tasks, { lite: 3 }).lite.map(({ feature_key }) => feature_key);
  expect(keys).toEqual(['same', 't9', 't10']);
});
