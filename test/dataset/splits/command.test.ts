import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openDataset } from '../../../dataset/read/dataset.js';
import { refreshSplits } from '../../../dataset/splits/splits.js';
import { cli, cliJson } from '../../support/cli.js';
import { idOf, madeUpDataset, madeUpTask } from '../../support/many-tasks.js';

const tasksOf = (repository: string) => ['a', 'b', 'c'].map((name) => madeUpTask(idOf(name, repository)));
const members = (dir: string, name: string) =>
  readFileSync(join(dir, 'splits', `${name}.txt`), 'utf8')
    .split('\n')
    .slice(0, -1);

test('writes sorted splits that --split then selects', async () => {
  const dir = await madeUpDataset([...tasksOf('one'), ...tasksOf('two')]);
  await cliJson(['splits', '--dataset', dir, '--lite', '2', '--fast', '4', '--holdout', '0.5']);
  const sizes = ['lite', 'fast', 'full', 'train', 'test'].map((name) => members(dir, name).length);
  expect(sizes).toEqual([2, 4, 6, 3, 3]);
  const { tasks } = await cliJson<{ tasks: { id: string }[] }>(['list', '--dataset', dir, '--split', 'fast']);
  expect(tasks.map(({ id }) => id)).toEqual(members(dir, 'fast'));
});

test('a refresh keeps the settings and says what changed; plain splits goes back to the defaults', async () => {
  const dir = await madeUpDataset([...tasksOf('one'), ...tasksOf('two')]);
  await cliJson(['splits', '--dataset', dir, '--fast', '3', '--seed', '7', '--holdout', '0.3']);
  await madeUpDataset(tasksOf('three'), dir);
  writeFileSync(join(dir, 'splits', 'mine.txt'), `${idOf('a', 'one')}\r\n`);

  const { settings, splits } = await refreshSplits(dir);
  expect(settings).toEqual({ lite: 3, fast: 3, seed: 7, holdout: 0.3 });
  expect(splits[0]).toMatchObject({
    added: [expect.stringContaining('three')],
    removed: [expect.any(String)],
  });

  const { stdout } = await cli(['splits', '--dataset', dir]);
  expect(stdout).toContain('Too few tasks for lite: it has 9 of 30');
  expect(stdout).toMatch(/Changes to lite:\n {2}\+ acme__/);
  expect(existsSync(join(dir, 'splits', 'test.txt'))).toBe(false);
  expect(await (await openDataset(dir)).tasks({ split: 'mine' })).toMatchObject([{ id: idOf('a', 'one') }]);
});

test('a split leaves out a task rejected since, and refuses to hide one that is gone', async () => {
  const dir = await madeUpDataset(tasksOf('one'));
  const dataset = await openDataset(dir);
  await expect(dataset.tasks({ split: 'lite' })).rejects.toThrow('no split "lite". Run "featcarve splits"');
  await refreshSplits(dir);
  await expect(dataset.tasks({ split: '../lite' })).rejects.toThrow('It has fast, full, lite');

  writeFileSync(join(dir, 'curation.yaml'), `tasks:\n  ${idOf('a', 'one')}: reject\n`);
  expect(await dataset.tasks({ split: 'full' })).toHaveLength(2);
  rmSync(join(dir, 'tasks', idOf('b', 'one')), { recursive: true });
  await expect(dataset.tasks({ split: 'full' })).rejects.toThrow(`names ${idOf('b', 'one')}`);
});

test.each([
  [['--lite', '5', '--fast', '4'], 'cannot exceed'],
  [['--holdout', '20%'], 'such as 0.2'],
])('%j is refused, and nothing is written', async (flags, message) => {
  const dir = await madeUpDataset(tasksOf('one'));
  const { exitCode, stderr } = await cli(['splits', '--dataset', dir, ...flags]);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining(message)]);
  expect(existsSync(join(dir, 'splits'))).toBe(false);
});
