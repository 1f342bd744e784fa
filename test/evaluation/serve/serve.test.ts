import { randomUUID } from 'node:crypto';
import { afterAll, describe, expect, test } from 'vitest';
import type { Report } from '../../../evaluation/run/report.js';
import { unpackTree } from '../../../tree/archive.js';
import { isRunning } from '../../runtime/setup.js';
import { cli, cliJson, newFolder } from '../../support/cli.js';
import { dataset, goldPatch, goldWith, looping, SETTLING, task, tasks, writeAttempts } from '../settling.js';
import { PATIENT, startServer } from './server.js';

const instance_id = task.id;
const limits = ['--jobs', '1', '--max-queue', '1', '--max-body-mb', '1', '--timeout', '200'];
const server = await startServer(['--dataset', dataset, ...limits]);
afterAll(() => server.stop());

test('a result is the one that eval gives, whatever was graded before', async () => {
  const wrong = await goldWith({ [SETTLING]: (text) => text.replace(/raise KittyError\(.*/, 'return []') });
  const patches = [wrong, goldPatch, 'not a patch'];
  const args = ['eval', '-p', writeAttempts(patches), '--dataset', dataset, '--out', newFolder()];
  const { results } = await cliJson<Report>(args);
  expect(results.map(({ status }) => status)).toEqual(['unresolved', 'resolved', 'not-applied']);
  for (const [index, model_patch] of patches.entries()) {
    const { status, body } = await server.call('POST /grade', {
      instance_id,
      model_patch,
      n_attempt: index + 1,
    });
    expect([status, body]).toEqual([200, { ...results[index], seconds: expect.any(Number) }]);
  }
  expect(await server.health()).toMatchObject({ status: 'ok', running: 0, waiting: 0, warm: 1 });
});

describe('tasks', () => {
  test('are listed without their tests or their solution', async () => {
    const { body } = await server.call('GET /tasks?level=1');
    expect(body.tasks).toHaveLength(tasks.length);
    expect(body.tasks).toContainEqual({
      ...{ instance_id, title: task.title, level: 1, language: 'python', repo: task.repo.name },
      ...{ stratum: task.difficulty?.stratum, flags: task.flags },
      tests: { fail_to_pass: task.fail_to_pass.length, pass_to_pass: task.pass_to_pass.length },
    });
    expect((await server.call('GET /tasks?level=2')).body.tasks).toEqual([]);
  });

  test('have a statement at each level, which their workspace holds too', async () => {
    const statement = async (query: string) =>
      (await server.call(`GET /tasks/${instance_id}?${query}`)).body.statement;
    const [full, vague] = [await statement(''), await statement('spec=fuzzy-1')];
    expect(vague.length).toBeLessThan(full.length);
    expect(full).toContain('## Interface');
    expect(await statement('interface=false')).not.toContain('## Interface');

    const archive = await fetch(`${server.url}/tasks/${instance_id}/workspace?spec=fuzzy-1`);
    const files = await unpackTree(Buffer.from(await archive.arrayBuffer()));
    expect(String(files.get('TASK.md')?.bytes)).toBe(vague);
    expect([...files.keys()]).toEqual(expect.arrayContaining(['.git/HEAD', 'src/kitty/ledger.py']));
    expect([...files.keys()].filter((path) => path.includes('settling'))).toEqual([]);
  });
});

test.each<[string, unknown, number, string, RegExp]>([
  ['POST /grade', '{"instance_id":', 400, 'bad-request', /not JSON/],
  ['POST /grade', Buffer.from('"\xe9"', 'latin1'), 400, 'bad-request', /UTF-8/],
  ['POST /grade', { instance_id }, 400, 'bad-request', /model_patch/],
  ['POST /grade', { instance_id: '../x', model_patch: '' }, 404, 'no-task', /no task "..\/x"/],
  ['POST /grade', { instance_id, model_patch: 'x'.repeat(2 ** 20) }, 413, 'too-large', /larger than 1 MB/],
  ['GET /grade', undefined, 405, 'wrong-method', /Use POST/],
  [`GET /tasks/${instance_id}/gold.patch`, undefined, 404, 'no-route', /POST \/grade/],
  [`GET /tasks/${instance_id}?spec=../gold`, undefined, 400, 'bad-request', /spec/],
  [`GET /tasks/${instance_id}/workspace?visible_tests=all`, undefined, 400, 'bad-request', /visible_tests/],
  ['GET /tasks?split=nothing', undefined, 400, 'bad-request', /nothing/],
  ['POST /episodes', { instance_id, persona: 'shy' }, 400, 'bad-request', /persona/],
  ['POST /episodes/none/run', { command: 'true' }, 404, 'no-episode', /expired after 900 s/],
])('%s is refused with its cause (%#)', async (route, body, status, kind, message) => {
  const error = { kind, message: expect.stringMatching(message) };
  expect(await server.call(route, body)).toMatchObject({ status, body: { error } });
});

test('a body of unknown length has the same limit, and a web page is refused', async () => {
  const body = new Blob([Buffer.alloc(2 ** 20 + 1)]).stream();
  expect((await server.call('POST /grade', undefined, { body, duplex: 'half' })).status).toBe(413);
  const headers = { origin: 'https://page.example' };
  expect((await server.call('POST /episodes', { instance_id }, { headers })).status).toBe(403);
});

test('a port that is taken is named', async () => {
  const { port } = new URL(server.url);
  const { exitCode, stderr } = await cli(['serve', '--dataset', dataset, '--port', port]);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining(`Port ${port} is in use`)]);
});

test('a full queue refuses, a client that leaves frees its place, and stopping leaves nothing', async () => {
  const [word, other] = [randomUUID(), randomUUID()];
  const { id } = (await server.call('POST /episodes', { instance_id })).body;
  const command = server.call(`POST /episodes/${id}/run`, { command: `sh -c 'sleep 600; :' ${other}` });
  const hanging = server.call('POST /grade', { instance_id, model_patch: await looping(word) });
  await expect.poll(() => isRunning(word) && isRunning(other), PATIENT).toBe(true);

  const gold = { instance_id, model_patch: goldPatch };
  const client = new AbortController();
  const leaving = server.call('POST /grade', gold, { signal: client.signal }).catch(() => {});
  await expect.poll(server.health, PATIENT).toMatchObject({ running: 1, waiting: 1 });
  const refused = await server.call('POST /grade', gold);
  expect([refused.status, refused.body.error.kind, refused.headers.get('retry-after')]).toEqual([
    429,
    'busy',
    '1',
  ]);
  client.abort();
  await leaving;
  await expect.poll(server.health, PATIENT).toMatchObject({ waiting: 0 });
  const waiting = server.call('POST /grade', gold);
  await expect.poll(server.health, PATIENT).toMatchObject({ waiting: 1 });

  expect(server.sandboxes()).not.toEqual([]);
  const { stdout, stderr } = await server.stop();
  for (const request of [command, hanging, waiting])
    expect(await request).toMatchObject({ status: 503, body: { error: { kind: 'stopping' } } });
  expect([isRunning(word), isRunning(other), server.sandboxes()]).toEqual([false, false, []]);
  expect(stdout).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
  expect(stderr).not.toContain('warning: serve');
});
