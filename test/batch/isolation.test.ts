import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { execaSync } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { isRunning } from '../runtime/setup.js';
import { newFolder } from '../support/cli.js';
import { extractCli, extractRepository } from '../support/extraction.js';
import { repositoryOf, shop } from '../support/shop.js';
import { batch, batchFlags, SMALL, saying } from './fixtures.js';

const healthy = { status: 'done', repo: 'local/shop', tasks: [expect.anything()] };

test('a server that never answers is given up, and the others are done', async () => {
  const repo = await repositoryOf(shop);
  // Recorded first, so that a busy machine cannot make it late.
  await batch([repo], newFolder());
  const server = createServer((socket) => socket.on('error', () => {}).resume()).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  const silent = `git://127.0.0.1:${(server.address() as { port: number }).port}/team/silent`;
  const { exitCode, repositories } = await batch([silent, repo], newFolder(), [
    '--repo-timeout',
    '12',
    '--jobs',
    '1',
  ]);
  expect(exitCode).toBe(1);
  expect(repositories).toMatchObject([
    { status: 'failed', error: expect.stringContaining('--repo-timeout') },
    healthy,
  ]);
});

test('a repository whose process is killed leaves nothing running, and frees its slot for the others', async () => {
  const mark = randomUUID();
  const waiting = `import subprocess\n\ndef test_waits():\n    subprocess.run(["sh", "-c", "sleep 600; :", "${mark}"])\n`;
  const repos = [
    await repositoryOf({ ...shop, 'tests/test_waits.py': waiting }, 'doomed'),
    await repositoryOf(shop),
  ];
  const running = extractCli([...batchFlags(repos, newFolder()), '--jobs', '1', '--timeout', '600']);
  await saying(running, 'doomed: tracing');
  await expect.poll(() => isRunning(mark), { timeout: 200_000, interval: 250 }).toBe(true);
  // The oldest child of the process that we started.
  process.kill(Number(execaSync('pgrep', ['--oldest', '--parent', String(running.pid)]).stdout), 'SIGKILL');
  const { repositories } = JSON.parse((await running).stdout);
  expect(repositories).toMatchObject([
    { status: 'failed', error: expect.stringContaining('SIGKILL') },
    healthy,
  ]);
  expect(isRunning(mark)).toBe(false);
});

test('a repository that exhausts the heap fails alone', async () => {
  const data = `VALUES = [\n${'(1, 2),\n'.repeat(120_000)}]\n`;
  const repos = [await repositoryOf({ ...shop, 'shop/data.py': data }, 'huge'), await repositoryOf(shop)];
  const env = { NODE_OPTIONS: '--max-old-space-size=64' };
  const { repositories } = await batch(repos, newFolder(), [], { env });
  expect(repositories).toMatchObject([
    { status: 'failed', error: expect.stringContaining('out of memory') },
    healthy,
  ]);
});

test('a test that outgrows the limit on memory is left out, and the rest give their task', async () => {
  const hungry = 'import time\n\ndef test_hungry():\n    held = b"x" * 600_000_000\n    time.sleep(20)\n';
  const repo = await repositoryOf({ ...shop, 'tests/test_hungry.py': hungry });
  const { tasks, leftOut } = await extractRepository(repo, SMALL, { env: { FEATCARVE_MEMORY_MB: '300' } });
  expect(leftOut).toMatchObject([{ test: 'tests/test_hungry.py::test_hungry', kind: 'crashing' }]);
  expect(tasks).toHaveLength(1);
});
