import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { execa } from 'execa';
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { contextOptions, currentContext } from '../../runtime/docker/context.js';
import { findEngine } from '../../runtime/docker/engine.js';
import { engineOf, serveSocket, writeContext } from './mock-engine.js';
import { scratchFolder, serve } from './setup.js';

let config: string;

beforeEach(() => {
  config = scratchFolder();
  vi.stubEnv('DOCKER_CONFIG', config);
  for (const name of ['DOCKER_HOST', 'DOCKER_CONTEXT', 'DOCKER_TLS_VERIFY', 'DOCKER_CERT_PATH'])
    vi.stubEnv(name, '');
});
afterEach(() => vi.unstubAllEnvs());

const named = (ServerVersion: string) => engineOf(() => ({ ServerVersion }));
const use = (currentContext: string, folder = config) =>
  writeFileSync(join(folder, 'config.json'), JSON.stringify({ auths: {}, currentContext }));

/** The version of the engine that answers, or why none does. */
async function answer(): Promise<string> {
  // With neither, the request would go to the default socket.
  expect(process.env.DOCKER_HOST || (await currentContext())).toBeTruthy();
  const engine = await findEngine('docker', undefined);
  return engine.status === 'ready' ? engine.version : engine.reason;
}

test('DOCKER_HOST outranks DOCKER_CONTEXT, which outranks the current context', async () => {
  writeContext(config, 'colima', { Host: await serveSocket(named('current')) });
  writeContext(config, 'remote', { Host: `tcp://127.0.0.1:${await serve(named('context'))}` });
  use('colima');
  expect(await answer()).toBe('current');
  vi.stubEnv('DOCKER_CONTEXT', 'remote');
  expect(await answer()).toBe('context');
  vi.stubEnv('DOCKER_HOST', await serveSocket(named('host')));
  expect(await answer()).toBe('host');
});

test('without DOCKER_CONFIG the contexts are in the home folder', async () => {
  const folder = join(config, '.docker');
  writeContext(folder, 'colima', { Host: 'unix:///colima/docker.sock' });
  use('colima', folder);
  vi.stubEnv('HOME', config);
  vi.stubEnv('DOCKER_CONFIG', '');
  expect(await currentContext()).toBe('colima');
  expect(await contextOptions('colima')).toEqual({ socketPath: '/colima/docker.sock' });
});

test('no context is chosen by a missing or broken file, or by the name "default"', async () => {
  expect(await currentContext()).toBeUndefined();
  for (const text of ['{', '{}', '{"currentContext":""}', '{"currentContext":"default"}']) {
    writeFileSync(join(config, 'config.json'), text);
    expect(await currentContext(), text).toBeUndefined();
  }
  use('colima');
  vi.stubEnv('DOCKER_CONTEXT', 'default');
  expect(await currentContext()).toBeUndefined();
});

test('a context that is missing, stopped or has a bad address is named', async () => {
  use('colima');
  expect(await answer()).toMatch(/Docker context "colima" .*meta\.json is missing/);
  writeContext(config, 'colima', { Host: `unix://${join(config, 'stopped.sock')}` });
  expect(await answer()).toMatch(/Docker context "colima" .*stopped\.sock/);
  for (const Host of ['', 'unix://', 'tcp://', 'fd://3']) {
    writeContext(config, 'colima', { Host });
    await expect(contextOptions('colima'), Host).rejects.toThrow('is no unix://, tcp:// or ssh:// address');
  }
});

test('an SSH address gives its user and port', async () => {
  writeContext(config, 'far', { Host: 'ssh://builder@example.invalid:2222' });
  expect(await contextOptions('far')).toMatchObject({
    protocol: 'ssh',
    host: 'example.invalid',
    port: '2222',
    username: 'builder',
  });
});

test("a context's certificates are presented and verified", async () => {
  const request = 'req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=engine';
  await execa('openssl', [...request.split(' '), '-addext', 'subjectAltName=IP:127.0.0.1'], { cwd: config });
  const [cert, key] = [readFileSync(join(config, 'cert.pem')), readFileSync(join(config, 'key.pem'))];
  const server = createServer({ cert, key, ca: cert, requestCert: true }, named('secure')).listen(
    0,
    '127.0.0.1',
  );
  await once(server, 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const Host = `tcp://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const client = { 'cert.pem': cert, 'key.pem': key };
  use('secure');

  writeContext(config, 'secure', { Host }, client);
  expect(await answer()).toContain('self-signed certificate');
  writeContext(config, 'secure', { Host, SkipTLSVerify: true }, client);
  expect(await answer()).toBe('secure');
  writeContext(config, 'secure', { Host }, { ...client, 'ca.pem': cert });
  expect(await answer()).toBe('secure');
});
