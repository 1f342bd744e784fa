import { existsSync, mkdirSync, readdirSync, renameSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { UsageError } from '../../base/errors.js';
import { changeDataset, checkOutput, createDataset } from '../../dataset/write/writer.js';
import { readTree } from '../../tree/disk.js';
import { scratchFolder, treeOf } from '../support/git-fixtures.js';
import { datasetWith, repo, repositoryFiles, taskFiles } from '../support/stored-task.js';

test('the same content gives the same files, byte for byte', async () => {
  const first = await datasetWith(repositoryFiles({ a: '1', b: '2' }, { 'v.py': '' }), taskFiles('t'));
  const second = await datasetWith(repositoryFiles({ b: '2', a: '1' }, { 'v.py': '' }), taskFiles('t'));
  const stored = await readTree(first.dir);
  expect(await readTree(second.dir)).toEqual(stored);
  expect([...stored.keys()].map((path) => path.replace(repo.dir, 'r'))).toEqual([
    'dataset.json',
    'repos/r/baseline.json',
    'repos/r/candidates.jsonl',
    'repos/r/environment.json',
    'repos/r/generated/v.py',
    'repos/r/repository.json',
    'repos/r/requirements.lock',
    'repos/r/source.tar.gz',
    'tasks/t/facts.json',
    'tasks/t/gold.patch',
    'tasks/t/sample.patch',
    'tasks/t/specs/full.md',
    'tasks/t/task.json',
    'tasks/t/tests.patch',
  ]);
});

test('a task is replaced whole, or not at all', async () => {
  const dataset = await datasetWith(repositoryFiles({}), taskFiles('t', { logs: { 'old.log': '' } }));
  const next = taskFiles('t', { logs: { 'new.log': '' } });
  await dataset.writeTask(next);
  const unwritable = taskFiles('t', { specs: { full: 'other' }, logs: { ['x'.repeat(300)]: '' } });
  await expect(dataset.writeTask(unwritable)).rejects.toThrow('ENAMETOOLONG');
  expect(await dataset.taskFiles(await dataset.task('t'))).toEqual(next);
  expect(readdirSync(dataset.dir).sort()).toEqual(['dataset.json', 'repos', 'tasks']);
});

test('only the named task is removed', async () => {
  const dataset = await datasetWith(repositoryFiles({}), taskFiles('a'), taskFiles('ab'));
  await dataset.removeTask('a');
  await dataset.removeTask('a');
  for (const id of ['', '..', '../repos']) await expect(dataset.removeTask(id)).rejects.toThrow(UsageError);
  expect(readdirSync(join(dataset.dir, 'tasks'))).toEqual(['ab']);
});

test.each(['notes.txt', 'dataset.json'])("a folder with someone's %s is refused untouched", async (name) => {
  const dir = scratchFolder();
  writeFileSync(join(dir, name), '{}');
  await expect(createDataset(dir)).rejects.toThrow(/not a dataset/);
  await expect(checkOutput(join(dir, name, 'out'))).rejects.toThrow('is a file, not a folder');
  expect(await readTree(dir)).toEqual(treeOf({ [name]: '{}' }));
});

test('checking creates nothing, and finds a dataset that is there', async () => {
  const dir = scratchFolder();
  writeFileSync(join(dir, '.gitkeep'), '');
  expect(await checkOutput(join(dir, 'a/b'))).toBeUndefined();
  expect(existsSync(join(dir, 'a'))).toBe(false);
  await Promise.all([createDataset(dir), createDataset(dir)]);
  expect((await checkOutput(dir))?.dir).toBe(dir);
});

test('what a killed run left is swept, and what a live run is writing is not', async () => {
  const dir = scratchFolder();
  for (const name of ['killed', 'live']) mkdirSync(join(dir, `.featcarve-staging-${name}`));
  utimesSync(join(dir, '.featcarve-staging-killed'), 1, 1);
  await changeDataset(dir, undefined, async () => {});
  expect(readdirSync(dir).sort()).toEqual(['.featcarve-staging-live', 'dataset.json']);
});

test('a task whose replacement was killed between two renames comes back', async () => {
  const dataset = await datasetWith(repositoryFiles({}), taskFiles('t'));
  const staging = join(dataset.dir, '.featcarve-staging-elsewhere');
  for (const folder of ['new', 'replaced']) mkdirSync(join(staging, folder), { recursive: true });
  renameSync(join(dataset.dir, 'tasks'), join(staging, 'replaced', 'tasks'));
  mkdirSync(join(dataset.dir, 'tasks'));
  expect(await changeDataset(dataset.dir, undefined, ({ ids }) => ids())).toEqual(['t']);
});

test('changes take turns', async () => {
  const [dir, steps] = [scratchFolder(), [] as string[]];
  const change = () =>
    changeDataset(dir, undefined, async () => {
      steps.push('in');
      await setTimeout(30);
      steps.push('out');
    });
  await Promise.all([change(), change(), change()]);
  expect(steps.join(' ')).toBe('in out in out in out');
});
