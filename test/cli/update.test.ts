import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openDataset } from '../../index.js';
import { carve } from '../support/extraction.js';
import { commitFiles } from '../support/git-fixtures.js';
import { DISCOUNT, POSTAGE, repositoryOf, shopWithPostage } from '../support/shop.js';

test('a repository keeps its commit until --update, and its tasks until --prune', async () => {
  const repo = await repositoryOf(shopWithPostage);
  const { task: first, dataset: out } = await carve(repo, DISCOUNT);
  const storedIds = async () => (await (await openDataset(out)).tasks({ level: 1 })).map(({ id }) => id);
  const newest = await commitFiles(repo, { 'NEWS.md': 'Nothing new.\n' });

  const { task: second, stderr } = await carve(repo, POSTAGE, [], { out });
  expect(second.repo.commit).toBe(first.repo.commit);
  expect(stderr).toContain('--update moves to the newest');
  expect(await storedIds()).toEqual([first.id, second.id].sort());

  const { task: updated } = await carve(repo, DISCOUNT, ['--update'], { out });
  expect(updated).toMatchObject({ repo: { commit: newest }, feature_key: first.feature_key });
  expect(await storedIds()).toEqual([first.id, second.id, updated.id].sort());

  await carve(repo, DISCOUNT, ['--prune'], { out });
  expect(await storedIds()).toEqual([updated.id]);
  expect(readdirSync(join(out, 'repos'))).toEqual([updated.repo.dir]);
});
