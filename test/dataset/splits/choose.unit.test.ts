import { expect, test } from 'vitest';
import { chooseSplits } from '../../../dataset/splits/choose.js';
import { queueUp, type SplitTask, slowness } from '../../../dataset/splits/queue.js';
import { DEFAULT_SETTINGS, type SplitSettings } from '../../../dataset/splits/settings.js';

function task(id: string, traits: Partial<SplitTask> = {}): SplitTask {
  return {
    ...{ id, feature_key: id, repository: 'shop', level: 1, stratum: null },
    ...{ overlaps: [], parts: [], flags: [], decision: null, seconds: 1 },
    ...traits,
  };
}

function idsBySplit(tasks: SplitTask[], settings: Partial<SplitSettings> = {}): Record<string, string[]> {
  const splits = chooseSplits(tasks, { ...DEFAULT_SETTINGS, ...settings });
  return Object.fromEntries(splits.map(({ name, ids }) => [name, ids]));
}

const decided = (decision: 'accept' | 'reject') => ({ decision }) as SplitTask['decision'];

test('a flagged task is only in full unless it is accepted, and a rejected one is in no split', () => {
  const flags = ['weak-tests'];
  const tasks = [
    task('plain'),
    task('flagged', { flags }),
    task('accepted', { flags, decision: decided('accept') }),
    task('rejected', { decision: decided('reject') }),
  ];
  expect(idsBySplit(tasks)).toEqual({
    lite: ['accepted', 'plain'],
    fast: ['accepted', 'plain'],
    full: ['accepted', 'flagged', 'plain'],
  });
});

test('no tasks give empty splits', () => {
  expect(idsBySplit([], { holdout: 0.2 })).toEqual({ lite: [], fast: [], full: [], train: [], test: [] });
});

test('a split counts the overlapping tasks that it had to take', () => {
  const tasks = [task('whole', { parts: ['part'] }), task('part'), task('other')];
  expect(chooseSplits(tasks, { ...DEFAULT_SETTINGS, lite: 2 })).toMatchObject([
    { name: 'lite', ids: expect.arrayContaining(['other']), repeats: 0 },
    { name: 'fast', repeats: 1 },
    { name: 'full', repeats: 0 },
  ]);
});

test('where every repository exceeds the share, the smallest is held out', () => {
  const tasks = [task('a'), task('b'), task('c', { repository: 'small' })];
  expect(idsBySplit(tasks, { holdout: 0.01 })).toMatchObject({ train: ['a', 'b'], test: ['c'] });
});

test("a repository's quicker tasks come first, and one that overlaps them last", () => {
  const tasks = [
    task('slowest', { seconds: 900 }),
    task('repeat', { seconds: 20, overlaps: ['quick'] }),
    task('quick'),
  ];
  expect(queueUp(tasks, 0, 3).map(({ task, repeats }) => [task.id, repeats])).toEqual([
    ['quick', false],
    ['slowest', false],
    ['repeat', true],
  ]);
});

test('slowness doubles as a task gets four times slower than 15 seconds', () => {
  expect([0, 15, 16, 60, 61, 240].map((seconds) => slowness(task('a', { seconds })))).toEqual([
    1, 1, 2, 2, 4, 4,
  ]);
});

/** Each pair is one setup's resolved attempts, and all its attempts. */
function tried(...setups: [number, number][]): Partial<SplitTask> {
  const calibration = { setups: setups.map(([resolved, attempts]) => ({ resolved, attempts })) };
  return { calibration } as Partial<SplitTask>;
}

test('hard holds the fair tasks that no setup resolves often', () => {
  const tasks = [
    task('untried'),
    task('never', tried([0, 2])),
    task('seldom', tried([1, 4], [0, 1])),
    task('easy in full', tried([0, 9], [1, 1])),
    task('weak', { ...tried([0, 1]), flags: ['weak-tests'] }),
    task('unfair', { ...tried([0, 1]), flags: ['thin-spec'] }),
    task('checked', { ...tried([0, 1]), flags: ['thin-spec'], decision: decided('accept') }),
    task('rejected', { ...tried([0, 1]), decision: decided('reject') }),
    task('old', { ...tried([0, 1]), superseded_by: 'untried' }),
  ];
  expect(idsBySplit(tasks).hard).toEqual(['checked', 'never', 'seldom', 'weak']);
  expect(idsBySplit(tasks, { hard: 0 }).hard).toEqual(['checked', 'never', 'weak']);
});

test('guessable keeps a task out of hard alone, even an accepted one', () => {
  const guessed = { ...tried([1, 9]), flags: ['guessable'] };
  const both = ['a', 'b'];
  expect(idsBySplit([task('a', guessed), task('b', { ...guessed, decision: decided('accept') })])).toEqual({
    ...{ lite: both, fast: both, full: both, hard: [] },
  });
});
