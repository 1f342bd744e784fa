import { expect, test } from 'vitest';
import type { StoredRepository } from '../../dataset/schema/layout.js';
import { matchFeatures } from '../../dataset/versions/match.js';
import { type PlacedVersion, supersede } from '../../dataset/versions/projects.js';

/** `task('1.area.x', 'a b')` is the feature `area` at commit 1, with the hash `x`, and removes `a` and `b`. */
function task(short: string, names = 'a', more: Partial<PlacedVersion> = {}): PlacedVersion {
  const [commit, ...rest] = short.split('.');
  return {
    id: `shop.${short}.lv1`,
    feature_key: `shop.${rest.join('.')}.lv1`,
    level: 1,
    repo: { name: 'shop', url: '', commit, license: null, dir: `shop.${commit}` },
    removed: definitions(names, 'shop.py'),
    ...more,
  };
}

function definitions(names: string, file: string): PlacedVersion['removed'] {
  return names.split(' ').map((name) => ({ file, name, kind: name === 'logger' ? 'value' : 'function' }));
}

function commit(name: string, more: Partial<StoredRepository> = {}): StoredRepository {
  const fixed = { format: 1, name: 'shop', url: '', license: null, subdir: null } as const;
  return { ...fixed, commit: name, dir: `shop.${name}`, sequence: Number(name), ...more };
}

const short = (id: string) => id.slice('shop.'.length, -'.lv1'.length);
const successors = (commits: StoredRepository[], tasks: PlacedVersion[]) =>
  Object.fromEntries([...supersede(commits, tasks)].map((ids) => ids.map(short)));
const of = (original: string) => ({ variant: { of: `shop.${original}.lv1`, seed: 0, twists: [] } });
const elsewhere = (names: string) => ({ removed: definitions(names, 'other.py') });

test.each([
  ['the same key', task('2.area.x', 'a b c'), true],
  ['a new helper', task('2.area.y', 'a b c d'), true],
  ['a new name', task('2.surface.y', 'a b c d'), true],
  ['a new file', task('2.area.y', '', elsewhere('a')), true],
  ['only its name', task('2.area.y', 'p q'), false],
  ['only a helper', task('2.volume.y', 'c p q'), false],
  ['another level', task('2.area.y', 'a b c', { level: 2 }), false],
])('a task with %s: the same feature is %s', (_, after, isSame) => {
  expect(matchFeatures([task('1.area.x', 'a b c')], [after]).size).toBe(Number(isSame));
});

test('one name in two files is not one feature', () => {
  expect(matchFeatures([task('1.serve.x', 'main')], [task('2.build.y', '', elsewhere('main'))]).size).toBe(0);
});

test.each([
  ['', ''],
  [' logger', ' logger'],
  [' dump', ' send'],
])('nor are two classes with the members that a framework asks for, beside "%s"', (own, other) => {
  const members = 'Command Command.help Command.handle';
  const tasks = [task('1.backup.x', members + own), task('2.send_mail.y', '', elsewhere(members + other))];
  expect(matchFeatures([tasks[0]], [tasks[1]]).size).toBe(0);
  expect(successors([commit('1'), commit('2')], tasks)).toEqual({});
});

test('a feature that is gone has not moved to one of its name that was always there', () => {
  const stays = ['1', '2'].map((at) => task(`${at}.main.y`, '', elsewhere('main')));
  expect(successors([commit('1'), commit('2')], [task('1.main.x', 'main'), ...stays])).toEqual({
    '1.main.y': '2.main.y',
  });
});

test('several tasks share a successor', () => {
  const tasks = [task('1.parse.x', 'a b'), task('1.parse.y', 'a b c d e'), task('2.parse.y', 'a b c d e')];
  expect(successors([commit('1'), commit('2')], tasks)).toEqual({
    '1.parse.x': '2.parse.y',
    '1.parse.y': '2.parse.y',
  });
});

test.each(['2.parse.z', '2.lex.z', '3.parse.z'])(
  'a part goes to %s, and not to the task that holds it',
  (own) => {
    const large = ['1', '2', '3'].map((at) => task(`${at}.parse.y`, 'a b c d e f g h'));
    const tasks = [task('1.parse.x', 'a b'), task(own, 'a b c'), ...large];
    const commits = ['1', '2', '3'].slice(0, Number(own[0])).map((name) => commit(name));
    expect(successors(commits, tasks)).toMatchObject({ '1.parse.x': own, '1.parse.y': `${own[0]}.parse.y` });
  },
);

test('a task goes to its closest match, and to only one', () => {
  const old = [task('1.area.x', 'a b'), task('1.area.y', 'a b c d')];
  expect([...matchFeatures(old, [task('2.area.z', 'a b c d e')]).keys()].map(short)).toEqual(['1.area.y']);
});

test('every older version leads to the newest, and a feature that is gone keeps its last', () => {
  const tasks = [
    ...[task('1.area.x', 'a b'), task('2.area.y', 'b c'), task('3.area.z', 'c d')],
    ...[task('1.back.x', 'k'), task('3.back.x', 'k')],
    ...[task('1.gone.x', 'g'), task('2.gone.x', 'g')],
  ];
  expect(successors([commit('3'), commit('1'), commit('2')], tasks)).toEqual({
    ...{ '1.area.x': '3.area.z', '2.area.y': '3.area.z' },
    ...{ '1.back.x': '3.back.x', '1.gone.x': '2.gone.x' },
  });
});

test("the commits' days count before the order of extraction", () => {
  const tasks = [task('1.area.x'), task('2.area.x')];
  const first = commit('1', { day: '2024-06-01' });
  expect(successors([first, commit('2', { day: '2024-01-01' })], tasks)).toEqual({ '2.area.x': '1.area.x' });
  expect(successors([first, commit('2', { day: first.day })], tasks)).toEqual({ '1.area.x': '2.area.x' });
});

test('times order the commits of one day, and a commit with no date goes first', () => {
  const at = (hour: number) => ({ day: '2024-06-01', time: `2024-06-01T${hour}:00:00.000Z` });
  const tasks = [task('1.area.x'), task('2.area.x'), task('3.area.x')];
  expect(successors([commit('1', at(18)), commit('2', at(11)), commit('3')], tasks)).toEqual({
    '2.area.x': '1.area.x',
    '3.area.x': '1.area.x',
  });
});

test.each([{ subdir: 'lib' }, { url: 'elsewhere' }])('a project with %j is another one', (more) => {
  expect(successors([commit('1'), commit('2', more)], [task('1.area.x'), task('2.area.x')])).toEqual({});
});

test('a variant leaves with its original, even one that was deleted', () => {
  const variant = task('1.size.v', 'z', of('1.area.x'));
  const stays = task('1.rest.v', 'y', of('1.only.x'));
  const others = [variant, stays, task('1.only.x', 'o'), task('2.area.x')];
  const commits = [commit('1'), commit('2')];
  expect(successors(commits, [task('1.area.x'), ...others])).toEqual({
    '1.area.x': '2.area.x',
    '1.size.v': '2.area.x',
  });
  expect(successors(commits, others)).toEqual({ '1.size.v': '2.area.x' });
});
