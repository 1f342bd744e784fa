import { randomUUID } from 'node:crypto';
import { syncBuiltinESMExports } from 'node:module';
import os from 'node:os';
import { setImmediate } from 'node:timers/promises';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { resolveRuntime, withContext } from '../../execution/context.js';
import type { RunOptions } from '../../execution/options.js';
import { engineOf, serveSocket } from './mock-engine.js';
import { installOf, openForTest, scratchFolder } from './setup.js';

beforeEach(() => {
  vi.spyOn(os, 'availableParallelism').mockReturnValue(8);
  syncBuiltinESMExports();
  vi.stubEnv('FEATCARVE_CACHE', scratchFolder());
  vi.stubEnv('FEATCARVE_RUNTIME', 'docker');
  vi.stubEnv('FEATCARVE_BASE_IMAGE', 'base');
  vi.stubEnv('DOCKER_CONFIG', scratchFolder());
});
afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
  syncBuiltinESMExports();
});

async function useEngine(...engine: Parameters<typeof engineOf>): Promise<void> {
  vi.stubEnv('DOCKER_HOST', await serveSocket(engineOf(...engine)));
}

function mostAtOnce(options: RunOptions): Promise<number> {
  return withContext(options, async ({ inSlot }) => {
    let [running, most] = [0, 0];
    async function job(): Promise<void> {
      most = Math.max(most, ++running);
      await setImmediate();
      running--;
    }
    await Promise.all(Array.from({ length: 20 }, () => inSlot(job)));
    return most;
  });
}

test.for([
  [3, {}, 3],
  [64, {}, 8],
  [0, {}, 8],
  [undefined, {}, 8],
  [3, { jobs: 5 }, 5],
  [3, { runtime: 'local' }, 8],
] as const)('with 8 cores here and %s in the engine, %j gives %i jobs', async ([NCPU, options, jobs]) => {
  await useEngine(() => ({ NCPU }));
  expect(await mostAtOnce(options)).toBe(jobs);
  expect(await resolveRuntime(options)).toMatchObject({ jobs });
});

test('an engine keeps the identity under which its runs are recorded, and shares it with no other', async () => {
  const podman = { BuildahVersion: '1.39.3', Name: 'laptop', DockerRootDir: '/var/lib/containers/storage' };
  const engines = [
    () => ({ ID: 'one', Name: randomUUID() }),
    () => ({ ID: 'two' }),
    () => ({ ...podman, ID: randomUUID() }),
    () => ({ ...podman, ID: randomUUID(), Name: 'server' }),
    () => ({ ...podman, ID: randomUUID(), DockerRootDir: '/rootless' }),
  ];
  const identities = new Set<string>();
  for (const info of engines) {
    await useEngine(info);
    const { identity } = await openForTest();
    expect((await openForTest()).identity).toBe(identity);
    identities.add(identity);
  }
  expect(identities.size).toBe(engines.length);
});

const DETAIL = { errorDetail: { message: 'the quota is spent' } };

test.for([
  [200, DETAIL, 'the quota is spent'],
  [200, { error: 'the quota is spent' }, 'the quota is spent'],
  [500, { ...DETAIL, error: 'the quota is spent' }, 'the quota is spent'],
  [200, { status: 'Pulling' }, 'the engine gave no reason'],
] as const)('a pull that ends with %i and %j gives the reason', async ([status, event, reason]) => {
  await useEngine(
    () => ({}),
    ({ method }, response) =>
      method === 'POST'
        ? response.writeHead(status).end(`${JSON.stringify(event)}\r\n`)
        : response.writeHead(404).end('{}'),
  );
  await expect((await openForTest()).trialInstall(installOf(':'))).rejects.toThrow(
    `Cannot pull the image base: ${reason}\n`,
  );
});

test('a build that reports only errorDetail has failed', async () => {
  await useEngine(
    () => ({}),
    (request, response) => {
      if (request.method === 'POST') request.resume().on('end', () => response.end(JSON.stringify(DETAIL)));
      else response.writeHead(request.url === '/images/base/json' ? 200 : 404).end('{"Id":"sha256:1"}');
    },
  );
  await expect((await openForTest()).trialInstall(installOf(':'))).rejects.toThrow(
    'to base: the quota is spent\n',
  );
});
