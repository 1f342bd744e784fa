import { cpSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { execaSync } from 'execa';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { sum } from '../../base/collections.js';
import { openDataset } from '../../index.js';
import { readTree } from '../../tree/disk.js';
import { cli, newFolder } from '../support/cli.js';
import { extractCli, taskContents } from '../support/extraction.js';
import { commitFiles, runGit } from '../support/git-fixtures.js';
import { repositoryOf, shopWithPostage } from '../support/shop.js';
import { batch, batchFlags, forgetfulCache, saying, signature, signatures } from './fixtures.js';

let repo: string;
let calm: string;
let first: Awaited<ReturnType<typeof batch>>;

beforeAll(async () => {
  repo = await repositoryOf({ ...shopWithPostage, ...signature });
  calm = newFolder();
  first = await batch([repo], calm);
  expect(await taskContents(calm)).toHaveLength(2);
});

function copyOfCalm(): string {
  const out = newFolder();
  cpSync(calm, out, { recursive: true });
  return out;
}

function writeTimes(dir: string) {
  return readdirSync(dir, { recursive: true, encoding: 'utf8' }).map((name) => [
    name,
    statSync(join(dir, name)).mtimeMs,
  ]);
}

test('a second run needs no cache, writes nothing, and gives the same answer', async () => {
  const [out, cache] = [copyOfCalm(), newFolder()];
  const before = writeTimes(out);
  const again = await batch([repo], out, ['--jobs', '1', '--prune'], { cache });
  expect(again.repositories).toEqual([{ ...first.repositories[0], seconds: 0, unchanged: true }]);
  expect([writeTimes(out), readdirSync(cache)]).toEqual([before, []]);
});

test.for([['--update'], ['--ref', 'main']])(
  '%s does no work where the commit has not moved',
  async (flags) => {
    const { repositories, stderr } = await batch([repo], copyOfCalm(), flags);
    expect(repositories).toMatchObject([{ unchanged: true }]);
    expect(stderr).not.toContain('tracing');
  },
);

test('overrides that only steer the extraction cost no run', async () => {
  const [out, config] = [copyOfCalm(), join(newFolder(), 'repos.yaml')];
  writeFileSync(config, JSON.stringify([{ repo, tests: 'tests/test_postage.py' }]));
  const { repositories } = await batch([], out, ['--config', config]);
  expect(repositories).toMatchObject([{ tasks: [{ title: expect.stringContaining('postage') }] }]);
  expect(await signatures(out)).toEqual(await signatures(calm));
});

test('a dataset with a missing task, a damaged file or no extraction.json is made whole', async () => {
  const [id = '', dir = ''] = ['tasks', 'repos'].map((folder) => readdirSync(join(calm, folder))[0]);
  for (const harm of [
    (out: string) => rmSync(join(out, 'tasks', id), { recursive: true }),
    (out: string) => writeFileSync(join(out, 'tasks', id, 'gold.patch'), ''),
    (out: string) => writeFileSync(join(out, 'repos', dir, 'source.tar.gz'), ''),
    (out: string) => rmSync(join(out, 'repos', dir, 'extraction.json')),
  ]) {
    const out = copyOfCalm();
    harm(out);
    expect((await batch([repo], out)).repositories[0]).not.toHaveProperty('unchanged');
    expect(await readTree(out)).toEqual(await readTree(calm));
  }
});

// After the tests that compare logs, since --force records new runs.
test('a changed option runs only what it changes, and --force runs everything', async () => {
  const [out, before] = [copyOfCalm(), await signatures(calm)];
  await batch([repo], out, ['--mutants', '2']);
  expect(await taskContents(out)).toMatchObject([{ strength: { mutants: 2 } }, { strength: { mutants: 2 } }]);
  expect(await signatures(out)).toEqual(before);

  await batch([repo], out, ['--force']);
  const after = await signatures(out);
  expect(before).not.toEqual([]);
  expect([after.length, after.filter((run) => before.includes(run))]).toEqual([before.length, []]);
});

test('after kill -9 at each stage the dataset is readable, and the next run ends with the same tasks', async () => {
  const [out, cache] = [newFolder(), forgetfulCache()];
  for (const [stage, wait] of [
    ['tracing', 300],
    ['verifying', 1500],
    ['storing', 15],
  ] as const) {
    const running = extractCli(batchFlags([repo], out), { cache });
    await saying(running, stage);
    await setTimeout(wait);
    running.kill('SIGKILL');
    await running;
    if (readdirSync(out).includes('dataset.json')) await taskContents(out);
  }
  expect((await batch([repo], out, [], { cache })).exitCode).toBe(0);
  expect(await taskContents(out)).toEqual(await taskContents(calm));
  await expect.poll(() => readdirSync(join(cache, 'sandboxes')), { timeout: 30_000 }).toEqual([]);
});

test('an interruption at level 2 refuses no candidate', async () => {
  const out = newFolder();
  const flags = [...batchFlags([repo], out), '--levels', '2', '--jobs', '2'];
  // With recorded runs, a task could be stored before the signal.
  const running = extractCli(flags, { cache: forgetfulCache() });
  await saying(running, 'verifying level 2');
  await setTimeout(300);
  running.kill('SIGINT');
  expect([(await running).exitCode, readdirSync(out)]).toEqual([130, []]);
});

test('two refs of one repository do not prune each other', async () => {
  const moving = await repositoryOf({ ...shopWithPostage, ...signature });
  const ref = runGit(moving, 'rev-parse', 'HEAD');
  await commitFiles(moving, {});
  const [out, config] = [newFolder(), join(newFolder(), 'repos.yaml')];
  writeFileSync(config, JSON.stringify([{ repo: moving, ref }, moving]));
  await batch([], out, ['--config', config, '--prune']);
  const { repositories } = await batch([], out, ['--config', config, '--prune']);
  expect(repositories).toMatchObject([{ commit: ref, unchanged: true }, { unchanged: true }]);
  expect(await taskContents(out)).toHaveLength(4);
});

test('runs on one dataset at the same time keep all their tasks', async () => {
  const [out, twin] = [newFolder(), await repositoryOf({ ...shopWithPostage, ...signature }, 'twin')];
  const runs = await Promise.all([
    batch([repo], out),
    batch([twin, repo], out),
    batch([repo], out, ['--seed', '1']),
  ]);
  expect(runs.map(({ exitCode }) => exitCode)).toEqual([0, 0, 0]);
  const dataset = await openDataset(out);
  expect(await dataset.tasks({ split: 'full' })).toHaveLength(4);
  expect((await dataset.candidates()).filter(({ task }) => task)).toHaveLength(4);
  expect(readdirSync(out).sort()).toEqual(['dataset.json', 'repos', 'splits', 'tasks']);
});

describe.runIf(process.getuid?.() === 0 && process.platform === 'linux')('on a full disk', () => {
  /** Gives the means to make it large. */
  function smallDisk(dir: string, size: string): () => void {
    execaSync('mount', ['--mkdir', '-t', 'tmpfs', '-o', `size=${size}`, 'tmpfs', dir]);
    onTestFinished(() => void execaSync('umount', ['--lazy', dir]));
    return () => execaSync('mount', ['-o', 'remount,size=100m', dir]);
  }

  /** A file takes whole pages. */
  function spaceOf(dir: string): number {
    const entries = readdirSync(dir, { recursive: true, encoding: 'utf8' }).map((name) =>
      statSync(join(dir, name)),
    );
    return sum(entries.map((entry) => (entry.isFile() ? 4096 * Math.ceil(entry.size / 4096) : 0)));
  }

  test('the dataset stays readable, and the next run completes it', async () => {
    const out = newFolder();
    const tasks = readdirSync(join(calm, 'tasks')).map((id) => spaceOf(join(calm, 'tasks', id)));
    const roomForOne = spaceOf(join(calm, 'repos')) + Math.max(...tasks) + Math.min(...tasks) / 2;
    const enlarge = smallDisk(out, `${roomForOne}`);
    // Tasks are stored as they come, so their order decides how many fit.
    const { exitCode, stderr } = await batch([repo], out, ['--jobs', '1']);
    expect([exitCode, stderr]).toEqual([1, expect.stringContaining('no space left on device')]);
    expect(await taskContents(out)).toHaveLength(1);
    expect((await cli(['list', '--dataset', out])).exitCode).toBe(0);
    enlarge();
    await batch([repo], out);
    expect(await taskContents(out)).toEqual(await taskContents(calm));
  });

  test('no test is blamed for it', async () => {
    const [out, cache] = [newFolder(), forgetfulCache()];
    const greedy = 'def test_saving(tmp_path):\n    (tmp_path / "data").write_bytes(bytes(20_000_000))\n';
    const saver = await repositoryOf({ ...shopWithPostage, 'tests/test_saving.py': greedy });
    const enlarge = smallDisk(join(cache, 'sandboxes'), '15m');
    const { repositories } = await batch([saver], out, ['--dry-run'], { cache });
    expect(repositories).toMatchObject([{ status: 'failed', error: expect.stringContaining('is full') }]);
    enlarge();
    const again = await batch([saver], out, ['--dry-run'], { cache });
    expect(again.repositories).toMatchObject([{ tests: { stable: 8, leftOut: 0 } }]);
  });
});
