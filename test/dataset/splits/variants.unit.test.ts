import fc from 'fast-check';
import { expect, test } from 'vitest';
import { unique } from '../../../base/collections.js';
import { chooseSplits } from '../../../dataset/splits/choose.js';
import type { SplitTask } from '../../../dataset/splits/queue.js';

fc.configureGlobal({ seed: 14, numRuns: 200 });

const state = fc.record({
  flags: fc.constantFrom([], [], ['weak-tests'], ['guessable']),
  decision: fc.constantFrom(null, null, { decision: 'reject' }, { decision: 'accept' }),
});
const family = fc.record({
  repository: fc.constantFrom('a', 'b', 'c', 'd'),
  original: fc.option(state, { freq: 4 }),
  // A variant may bear any name, even that of another repository.
  variants: fc.array(fc.tuple(state, fc.constantFrom('a', 'b', 'x', 'y')), { maxLength: 3 }),
});

function task(id: string, more: object = {}): SplitTask {
  const repository = id.replace(/\..*/, '').replace('__', '/');
  const plain = { stratum: null, overlaps: [], parts: [], flags: [], decision: null, seconds: 1 };
  return { id, feature_key: id, repository, level: 1, ...plain, ...more };
}
const of = (original: string) => ({ variant: { of: original, seed: 0, twists: [] } });

const anyTasks = fc.array(family, { maxLength: 25, size: 'max' }).map((families) =>
  families.flatMap(({ repository, original, variants }, index) => {
    const id = `o__${repository}.${index}`;
    const twins = variants.map(([own, name], n) => task(`o__${name}.${index}v${n}`, { ...own, ...of(id) }));
    return original ? [task(id, original), ...twins] : twins;
  }),
);
const anySettings = fc.record({
  lite: fc.integer({ min: 1, max: 8 }),
  fast: fc.integer({ min: 8, max: 30 }),
  seed: fc.nat(),
  holdout: fc.constantFrom(0.2, 0.5),
});

function choose(...[tasks, settings]: Parameters<typeof chooseSplits>): Record<string, SplitTask[]> {
  const splits = chooseSplits(tasks, settings);
  return Object.fromEntries(
    splits.map(({ name, ids }) => [name, tasks.filter(({ id }) => ids.includes(id))]),
  );
}
const familyOf = ({ id, variant }: SplitTask) => variant?.of ?? id;

test("a variant is on the side of its original's repository, even if the original is rejected or absent", () => {
  fc.assert(
    fc.property(anyTasks, anySettings, (tasks, settings) => {
      const { train, test, full } = choose(tasks, settings);
      const originOf = (each: SplitTask) => familyOf(each).split('.')[0];
      expect(train.map(originOf).filter((origin) => test.map(originOf).includes(origin))).toEqual([]);
      expect(train.length + test.length).toBe(full.length);
    }),
  );
});

test('lite and fast hold one of each family, and as many families as they can', () => {
  fc.assert(
    fc.property(anyTasks, anySettings, (tasks, settings) => {
      const splits = choose(tasks, settings);
      const eligible = splits.full.filter(({ flags, decision }) => decision || !flags.includes('weak-tests'));
      for (const name of ['lite', 'fast'] as const) {
        const families = splits[name].map(familyOf);
        expect(families).toEqual(unique(families));
        expect(families).toHaveLength(Math.min(settings[name], unique(eligible.map(familyOf)).length));
      }
      expect(chooseSplits(tasks.toReversed(), settings)).toEqual(chooseSplits(tasks, settings));
    }),
  );
});

test("variants take their originals' places, and change nothing else", () => {
  const originals = fc
    .array(fc.tuple(fc.constantFrom('a', 'b'), fc.nat(20), fc.boolean()), { maxLength: 20, size: 'max' })
    .map((all) =>
      all.map(([name, other, twin], n) =>
        task(`o__${name}.${n}`, { overlaps: [`o__${name}.${other}`], twin }),
      ),
    );
  fc.assert(
    fc.property(originals, anySettings, (tasks, settings) => {
      const twins = tasks.flatMap((each) =>
        'twin' in each && each.twin ? task(`o__x.v${each.id}`, of(each.id)) : [],
      );
      const [before, after] = [choose(tasks, settings), choose([...tasks, ...twins], settings)];
      expect(after.lite.map(familyOf).sort()).toEqual(before.lite.map(familyOf).sort());
      expect(after.fast.filter(({ id }) => twins.some((twin) => familyOf(twin) === id))).toEqual([]);
    }),
  );
});
