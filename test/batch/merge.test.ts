import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { openDataset } from '../../index.js';
import { readTree } from '../../tree/disk.js';
import { cli, cliJson, newFolder } from '../support/cli.js';
import { extractCli, taskContents } from '../support/extraction.js';
import { repositoryOf, shopWithPostage } from '../support/shop.js';
import { batch } from './fixtures.js';

let repos: string[];
let whole: string;
let shards: string[];

beforeAll(async () => {
  // Each has a file of its own, so that no other extraction records new timings for it.
  repos = await Promise.all(
    ['ant', 'bee', 'cat'].map((name) => repositoryOf({ ...shopWithPostage, NAME: name }, name)),
  );
  [whole, ...shards] = [newFolder(), newFolder(), newFolder(), newFolder(), newFolder()] as [string];
  await batch(repos, whole);
  for (const [index, out] of shards.entries())
    expect((await batch(repos, out, ['--shard', `${index + 1}/4`])).exitCode).toBe(0);
});

function copyOf(dir: string): string {
  const copy = newFolder();
  cpSync(dir, copy, { recursive: true });
  return copy;
}

test('shards divide the repositories, and merge to what one run gives', async () => {
  const sizes = await Promise.all(shards.map(async (dir) => (await taskContents(dir)).length));
  expect(sizes.reduce((a, b) => a + b)).toBe(6);
  expect(sizes.filter(Boolean).length).toBeGreaterThan(1);

  const out = newFolder();
  expect(await cliJson(['merge', ...shards, '--out', out])).toMatchObject({
    repositories: 3,
    tasks: 6,
    added: 6,
  });
  expect(await readTree(out)).toEqual(await readTree(whole));
  expect(await cliJson(['merge', out, ...shards, '--out', out])).toMatchObject({ tasks: 6, added: 0 });
  expect(await readTree(out)).toEqual(await readTree(whole));
});

test('decisions and quarantines are joined, a rejection wins, and comments stay', async () => {
  const [out, other] = [copyOf(whole), copyOf(whole)];
  const [a, b] = await (await openDataset(whole)).ids();
  writeFileSync(
    join(out, 'curation.yaml'),
    `# Ours.\ntasks:\n  ${a}: accept\nquarantine:\n  local/ant: one.py\n`,
  );
  writeFileSync(
    join(other, 'curation.yaml'),
    `tasks:\n  ${a}: reject\n  ${b}: accept\nquarantine:\n  local/ant: [two.py]\n`,
  );
  expect(await cliJson(['merge', other, '--out', out])).toMatchObject({ disputed: [a] });
  const summaries = await (await openDataset(out)).summaries();
  expect(summaries.slice(0, 2).map(({ decision }) => decision?.decision)).toEqual(['reject', 'accept']);
  expect(readFileSync(join(out, 'curation.yaml'), 'utf8')).toMatch(/# Ours.*one\.py.*two\.py/s);
  expect(readFileSync(join(out, 'splits', 'full.txt'), 'utf8')).not.toContain(a);
});

test('datasets that differ are refused before anything is written, unless forced', async () => {
  const [other, out] = [copyOf(whole), join(newFolder(), 'merged')];
  const [{ dir } = { dir: '' }] = await (await openDataset(other)).repositories();
  writeFileSync(join(other, 'repos', dir, 'requirements.lock'), 'pytest==8.0.0\n');
  const refused = await cli(['merge', whole, other, '--out', out]);
  expect([refused.exitCode, existsSync(out)]).toEqual([2, false]);
  expect(refused.stderr).toContain(`The environment of ${dir} differs`);

  await cliJson(['merge', whole, other, '--out', out, '--force']);
  expect(readFileSync(join(out, 'repos', dir, 'requirements.lock'), 'utf8')).toBe('pytest==8.0.0\n');
  expect(await taskContents(out)).toEqual(await taskContents(other));
});

test('a folder that is no dataset is named', async () => {
  const stray = newFolder();
  expect(await cli(['merge', whole, stray])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(stray),
  });
});

test.for(['0/2', '3/2', '2', 'a/b'])('--shard %s is refused', async (shard) => {
  const { exitCode, stderr } = await extractCli(['--repo', 'a/b', '--shard', shard]);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining('is no shard')]);
});
