import { randomUUID } from 'node:crypto';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { isRunning } from '../../runtime/setup.js';
import { hasDocker } from '../../support/cli.js';
import { dataset, goldPatch, task } from '../settling.js';
import { PATIENT, type Server, startServer } from './server.js';

const instance_id = task.id;

async function open(server: Server, fields = {}) {
  const { status, body } = await server.call('POST /episodes', { instance_id, ...fields });
  expect([status, body.error]).toEqual([201, undefined]);
  const call = (route: string, body?: unknown, init?: RequestInit) => {
    const [method, action = ''] = route.split(' ');
    return server.call(`${method} /episodes/${opened.id}${action}`, body, init);
  };
  const opened = body;
  onTestFinished(async () => void (await call('DELETE').catch(() => {})));
  const run = async (command: string, more = {}) => (await call('POST /run', { command, ...more })).body;
  return { opened, call, run };
}

describe('on this machine', async () => {
  const server = await startServer(['--dataset', dataset, '--max-episodes', '2']);
  afterAll(() => server.stop());

  test('an agent reads, asks, builds and is graded, and another sees none of it', async () => {
    const [one, other] = [await open(server, { spec: 'fuzzy-1' }), await open(server)];
    expect((await one.run('cat TASK.md')).output).toBe(one.opened.statement);
    expect((await one.run('pwd')).output.trim()).toBe(one.opened.workdir);
    const { body: answer } = await one.call('POST /ask', { question: 'What does settle raise?' });
    expect(answer).toMatchObject({ answer: expect.stringContaining('KittyError'), questions_left: 15 });

    expect(
      await one.run('git apply && git add -A && git commit -qm Build', { stdin: goldPatch }),
    ).toMatchObject({
      exit_code: 0,
      timed_out: false,
    });
    const imports = 'python -c "from kitty import settle"';
    expect([(await one.run(imports)).exit_code, (await other.run(imports)).exit_code]).toEqual([0, 1]);
    expect((await one.call('POST /grade')).body).toMatchObject({
      status: 'resolved',
      reward: 1,
      oracle: { questions: 1 },
    });
    expect((await other.call('GET /prediction')).body).toEqual({ instance_id, model_patch: '' });
    // Grading happens elsewhere.
    expect((await one.run('ls tests')).output).not.toContain('settling');

    expect((await server.call('POST /episodes', { instance_id })).body.error.kind).toBe('busy');
    expect((await one.call('DELETE')).status).toBe(200);
    expect((await one.run('true')).error.kind).toBe('no-episode');
    expect(await server.health()).toMatchObject({ episodes: 1 });
  });

  test('a command has limits, and ends with its client or its episode', async () => {
    const { run, call } = await open(server);
    expect(await run('sleep 600', { timeout: 0.2 })).toMatchObject({ exit_code: null, timed_out: true });
    const { output } = await run('yes | head -c 5000000');
    expect(output).toContain('[... 4800000 bytes cut ...]');
    expect((await run(`: ${'x'.repeat(119_000)}`)).exit_code).toBe(0);
    expect((await run('x'.repeat(130_000))).error.message).toContain('send long text as stdin');

    const word = randomUUID();
    const command = `setsid sh -c 'sleep 600; :' ${word} & wait`;
    const client = new AbortController();
    const leaving = call('POST /run', { command }, { signal: client.signal }).catch(() => {});
    await expect.poll(() => isRunning(word), PATIENT).toBe(true);
    client.abort();
    await leaving;
    expect([(await run('echo next')).output, isRunning(word)]).toEqual(['next\n', false]);

    const running = run(command);
    await expect.poll(() => isRunning(word), PATIENT).toBe(true);
    await call('DELETE');
    expect([(await running).error.kind, isRunning(word)]).toEqual(['no-episode', false]);
  });

  test.each(['cd .. && rm -rf "$OLDPWD"', 'mkfifo src/pipe.py; chmod 0 src .'])(
    'wrecking the workspace earns nothing, and is no error: %s',
    async (command) => {
      const { run, call } = await open(server);
      expect((await run(command)).exit_code).toBe(0);
      expect(await call('POST /grade')).toMatchObject({ status: 200, body: { reward: 0 } });
    },
  );
});

test('an abandoned episode expires, and one that is at work does not', async () => {
  const server = await startServer(['--dataset', dataset, '--episode-idle', '2', '--command-timeout', '3']);
  onTestFinished(async () => void (await server.stop()));
  const { run } = await open(server);
  expect(await run('sleep 600', { timeout: 500 })).toMatchObject({ timed_out: true });
  await expect.poll(server.health, PATIENT).toMatchObject({ episodes: 0 });
  expect([(await run('true')).error.kind, server.sandboxes()]).toEqual(['no-episode', []]);
});

test.runIf(hasDocker)('in Docker, writes last and closing ends a command', async () => {
  const server = await startServer(['--dataset', dataset], { docker: true });
  onTestFinished(async () => void (await server.stop()));
  const { run, call } = await open(server);
  await run('cat > notes.txt', { stdin: 'kept\n' });
  expect((await call('GET /prediction')).body.model_patch).toContain('\n+kept\n');
  const word = randomUUID();
  const running = run(`sh -c 'sleep 600; :' ${word}`);
  await expect.poll(() => isRunning(word), PATIENT).toBe(true);
  await call('DELETE');
  expect([(await running).error.kind, isRunning(word)]).toEqual(['no-episode', false]);
});
