import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { openDataset, type Report } from '../../index.js';
import { type CliOptions, cli, cliJson, newFolder } from '../support/cli.js';
import { extractCli, taskContents } from '../support/extraction.js';
import { freePort, type RedisServer, startRedis } from '../support/redis.js';
import { repositoryOf, shopWithPostage } from '../support/shop.js';
import { batch, batchFlags, forgetfulCache, saying } from './fixtures.js';

const PASSWORD = 'hunter2hunter2';

let repo: string;
let calm: string;
let redis: RedisServer;

beforeAll(async () => {
  [repo, calm] = [await repositoryOf(shopWithPostage), newFolder()];
  await batch([repo], calm);
});

beforeEach(async () => {
  redis = await startRedis(PASSWORD);
  return () => redis.stop();
});

function startWorker(flags: readonly string[] = [], options?: CliOptions) {
  const running = cli(['worker', '--queue', redis.url, '--lease', '4', ...flags], options);
  onTestFinished(async () => {
    running.kill('SIGKILL');
    await running;
  });
  return running;
}

test('a killed worker and a restarted Redis lose no task and duplicate none', async () => {
  const [out, cache] = [newFolder(), forgetfulCache()];
  const sending = batch([repo], out, ['--queue', redis.url], { cache: newFolder() });
  const first = startWorker([], { cache });
  await saying(first, 'tracing');
  first.kill('SIGKILL');
  const second = startWorker([], { cache });
  await saying(second, 'verifying');
  await redis.restart();

  const { exitCode, stderr, repositories } = await sending;
  expect(exitCode, stderr).toBe(0);
  expect(stderr).not.toContain(PASSWORD);
  expect(repositories).toMatchObject([{ status: 'done', tasks: [{}, {}] }]);
  expect(await taskContents(out)).toEqual(await taskContents(calm));
  expect(await (await openDataset(out)).tasks({ split: 'full' })).toHaveLength(2);
});

test('an interrupted worker hands its job back at once, and one failure does not stop the rest', async () => {
  const out = newFolder();
  const first = startWorker(['--lease', '600', '--jobs', '1'], { cache: forgetfulCache() });
  const sending = batch([repo, await repositoryOf({ 'a.txt': '' }, 'prose')], out, ['--queue', redis.url]);
  await saying(first, 'tracing');
  first.kill('SIGTERM');
  expect((await first).exitCode).toBe(130);

  const second = await cliJson(['worker', '--queue', redis.url, '--idle', '2']);
  const { exitCode, repositories } = await sending;
  expect([second, exitCode]).toEqual([{ jobs: 2 }, 1]);
  expect(repositories).toMatchObject([
    { status: 'done' },
    { error: expect.stringContaining('no Python files') },
  ]);
});

test('workers grade as eval does itself, from their own mount of the dataset', async () => {
  const dataset = await openDataset(calm);
  const [task] = await dataset.tasks();
  const { goldPatch } = await dataset.taskFiles(task as NonNullable<typeof task>);
  const [predictions, mount, out] = [join(newFolder(), 'p.json'), newFolder(), newFolder()];
  const attempts = [`${goldPatch}`, '', 'no patch'].map((model_patch, index) => ({
    instance_id: task?.id,
    model_patch,
    n_attempt: index + 1,
  }));
  writeFileSync(predictions, JSON.stringify(attempts));
  cpSync(calm, mount, { recursive: true });
  const worker = startWorker(['--dataset', mount]);

  const grade = (...flags: string[]) =>
    cliJson<Report>(['eval', '-p', predictions, '--dataset', calm, ...flags]);
  const timeless = (report: Report) => ({
    ...report,
    // It is relative to the report's folder.
    predictions: undefined,
    results: report.results.map((result) => ({ ...result, seconds: 0 })),
  });
  const queued = await grade('--queue', redis.url, '--out', out);
  expect(queued.results.map(({ status }) => status)).toEqual(['resolved', 'unresolved', 'not-applied']);
  expect(timeless(queued)).toEqual(timeless(await grade()));

  worker.kill('SIGKILL');
  expect(await grade('--queue', redis.url, '--out', out)).toEqual(queued);
});

test('a worker with a broken machine rests, and leaves its job to a sound one', async () => {
  const broken = startWorker(['--dataset', newFolder(), '--lease', '600']);
  const sending = batch([repo], newFolder(), ['--queue', redis.url]);
  await saying(broken, 'taking no job');
  startWorker();
  expect((await sending).repositories).toMatchObject([{ status: 'done' }]);
});

test('where no worker shares the dataset, the sender is told', async () => {
  startWorker(['--dataset', newFolder(), '--lease', '1']);
  const { exitCode, stdout } = await cli([
    'eval',
    '-p',
    'gold',
    '--dataset',
    calm,
    '--queue',
    redis.url,
    '--json',
  ]);
  expect(exitCode).toBe(1);
  expect(JSON.parse(stdout).results[0]).toMatchObject({
    status: 'error',
    reason: expect.stringContaining('finds no dataset'),
  });
});

test('an interrupted sender takes its jobs back', async () => {
  const sending = extractCli([...batchFlags([repo], newFolder()), '--queue', redis.url]);
  await saying(sending, 'to be done');
  sending.kill('SIGINT');
  expect((await sending).exitCode).toBe(130);
  expect(await cliJson(['worker', '--queue', redis.url, '--idle', '1'])).toEqual({ jobs: 0 });
});

test('a bad URL, a wrong password, a missing server and credentials are named, and no secret is', async () => {
  for (const [address, url, status, message] of [
    [repo, `http://:${PASSWORD}@127.0.0.1`, 2, 'takes the URL of a Redis server'],
    [repo, redis.url.replace(PASSWORD, `${PASSWORD}x`), 1, 'WRONGPASS'],
    [repo, `redis://:${PASSWORD}@127.0.0.1:${await freePort()}`, 1, 'ECONNREFUSED'],
    [`https://me:${PASSWORD}@127.0.0.1/a/b`, redis.url, 2, 'has credentials'],
  ] as const) {
    const { exitCode, stderr } = await extractCli(['--repo', address, '--queue', url]);
    expect([exitCode, stderr]).toEqual([status, expect.stringContaining(message)]);
    expect(stderr).not.toContain(PASSWORD);
  }
});
