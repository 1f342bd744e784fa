import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { checkDocker } from '../../cli/machine/doctor.js';
import { probeBubblewrap } from '../../runtime/local/bubblewrap.js';
import { openRuntime } from '../../runtime/machine/open.js';
import { openForTest, scratchFolder, serve } from './setup.js';

beforeEach(() => {
  const folder = scratchFolder();
  vi.stubEnv('FEATCARVE_CACHE', folder);
  vi.stubEnv('DOCKER_HOST', `unix://${join(folder, 'absent.sock')}`);
  for (const name of ['FEATCARVE_RUNTIME', 'FEATCARVE_BASE_IMAGE', 'DOCKER_TLS_VERIFY', 'DOCKER_CERT_PATH'])
    vi.stubEnv(name, '');
});
afterEach(() => vi.unstubAllEnvs());

test('without an engine, auto is local and docker is an error', async () => {
  expect((await openForTest()).kind).toBe('local');
  await expect(openRuntime({ runtime: 'docker' })).rejects.toThrow(
    /no engine answers .*absent\.sock.*\n.*--runtime local/,
  );
});

test('refuses a bad runtime or image name', async () => {
  vi.stubEnv('FEATCARVE_RUNTIME', 'podman');
  await expect(openRuntime({})).rejects.toThrow(
    'FEATCARVE_RUNTIME is "podman". Set it to auto, docker or local.',
  );
  await expect(openRuntime({ runtime: 'docker', baseImage: 'a b' })).rejects.toThrow('is no image name');
});

test('auto picks an engine that answers, and local never asks', async () => {
  const requests: unknown[] = [];
  const port = await serve(({ url }, response) => {
    requests.push(url);
    response.end(
      JSON.stringify(url?.startsWith('/info') ? { ID: 'a', ServerVersion: '1.2', OSType: 'linux' } : []),
    );
  });
  vi.stubEnv('DOCKER_HOST', `tcp://127.0.0.1:${port}`);
  expect((await checkDocker({ runtime: 'local' })).status).toBe('absent');
  expect(requests).toEqual([]);
  expect(await checkDocker({ baseImage: 'debian' })).toEqual({
    name: 'docker',
    status: 'ok',
    detail: '1.2, building on debian',
  });
  expect((await openForTest()).kind).toBe('docker');
});

test('an abort ends the wait for a silent engine', async () => {
  const controller = new AbortController();
  vi.stubEnv(
    'DOCKER_HOST',
    `tcp://127.0.0.1:${await serve(() => controller.abort(new Error('interrupted')))}`,
  );
  await expect(openRuntime({ signal: controller.signal })).rejects.toThrow('interrupted');
});

test('says why bubblewrap is unavailable', async () => {
  vi.stubEnv('FEATCARVE_BUBBLEWRAP', '0');
  expect(await probeBubblewrap()).toEqual({
    status: 'unavailable',
    reason: 'FEATCARVE_BUBBLEWRAP=0 turns bubblewrap off',
  });
});
