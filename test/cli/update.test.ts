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

  const newer = await commitFiles(repo, { 'NEWS.md': 'One.\n' });
  const { task: second } = await carve(repo, POSTAGE, ['--update'], { out });
  expect(second.repo.commit).toBe(newer);
  expect(await storedIds()).toEqual([first.id, second.id].sort());

  await commitFiles(repo, { 'NEWS.md': 'Two.\n' });
  const { task: third, stderr } = await carve(repo, DISCOUNT, ['--prune'], { out });
  expect(third).toMatchObject({ repo: { commit: newer }, feature_key: first.feature_key });
  expect(stderr).toContain('--update moves to the newest');
  expect(await storedIds()).toEqual([third.id]);
  expect(readdirSync(join(out, 'repos'))).toEqual([third.repo.dir]);
});
