import { renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { UsageError } from '../../base/errors.js';
import { openDataset } from '../../dataset/read/dataset.js';
import { executable, scratchFolder, symlink } from '../support/git-fixtures.js';
import { datasetWith, repo, repositoryFiles, taskFiles } from '../support/stored-task.js';

test('a dataset that was moved gives back what was written', async () => {
  const repository = repositoryFiles(
    { 'größe.py': 'a\r\n', link: symlink('x') },
    { 'pkg/_c.so': executable('\0') },
  );
  const files = taskFiles('a.lv1', { goldPatch: Buffer.from([0xf6, 13, 10]), logs: { 'gold.log': '✓\n' } });
  const moved = join(scratchFolder(), 'moved');
  renameSync((await datasetWith(repository, files)).dir, moved);

  const dataset = await openDataset(moved);
  expect(await dataset.taskFiles(await dataset.task('a'))).toEqual(files);
  expect(await dataset.repository(repo.dir)).toEqual(repository);
  const stored = { ...repo, format: 1, subdir: null, sequence: 1 };
  expect(await dataset.repositories()).toEqual([stored]);
  expect(await dataset.candidates()).toEqual([{ ...repository.candidates[0], repo: stored }]);
});

test('tasks are chosen by unique prefix and by level', async () => {
  const dataset = await datasetWith(
    repositoryFiles({}),
    ...['b.lv1', 'a.lv2', 'a.lv1'].map((id) => taskFiles(id)),
  );
  writeFileSync(join(dataset.dir, 'tasks/notes.txt'), '');
  const ids = async (filter = {}): Promise<string[]> => (await dataset.tasks(filter)).map(({ id }) => id);
  expect(await ids()).toEqual(['a.lv1', 'a.lv2', 'b.lv1']);
  expect(await ids({ level: 2 })).toEqual(['a.lv2']);
  expect(await ids({ ids: ['b', 'a.lv2', 'b.lv1'] })).toEqual(['a.lv2', 'b.lv1']);
  await expect(dataset.task('a')).rejects.toThrow(/ambiguous.*\na\.lv1, a\.lv2$/);
  await expect(ids({ ids: ['../c'] })).rejects.toThrow(/^No task .* "\.\.\/c"/);
});

test('a folder without a dataset is refused', async () => {
  await expect(openDataset(scratchFolder())).rejects.toThrow('There is no dataset in');
});

test.each([
  ['dataset.json', '{"format": 2}', ' has format 2, and this version reads 1'],
  ['tasks/a/task.json', '{"format": 1, "id"', ' is damaged: it is not valid JSON'],
  ['tasks/a/task.json', '{"format": 1}', ' is damaged: id is wrong'],
  ['tasks/a/task.json', JSON.stringify(taskFiles('b').task), ' is damaged: its id b'],
  ['tasks/a/gold.patch', null, ' is missing'],
  [`repos/${repo.dir}/source.tar.gz`, 'junk', ' is damaged'],
  [`repos/${repo.dir}/candidates.jsonl`, '\nnull\n', ':2 is damaged'],
])('a bad %s is named (%#)', async (file, content, message) => {
  const { dir } = await datasetWith(repositoryFiles({}), taskFiles('a'));
  if (content === null) rmSync(join(dir, file));
  else writeFileSync(join(dir, file), content);

  const reading = openDataset(dir).then(async (dataset) => {
    await dataset.taskFiles(await dataset.task('a'));
    await dataset.repository(repo.dir);
  });
  await expect(reading).rejects.toThrow(UsageError);
  await expect(reading).rejects.toThrow(join(dir, file) + message);
});

test("a source that would write into a workspace's .git is refused", async () => {
  const dataset = await datasetWith(repositoryFiles({ '.git/config': '' }));
  await expect(dataset.repository(repo.dir)).rejects.toThrow('unsafe path ".git/config"');
});
