import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Docker from 'dockerode';
import { afterAll, beforeAll, describe, expect, onTestFinished, vi } from 'vitest';
import { cachePath } from '../../base/locations.js';
import { currentScope, SCOPE_LABEL } from '../../runtime/docker/labels.js';
import { probeBubblewrap } from '../../runtime/local/bubblewrap.js';
import { cleanRuntimes } from '../../runtime/machine/clean.js';
import { openRuntime } from '../../runtime/machine/open.js';
import type { Install, Platform, Runtime, Sandbox } from '../../runtime/runtime.js';

export type Flavour = 'bubblewrap' | 'plain' | 'docker';

const bubblewrap = await probeBubblewrap();
const skipReasons: Record<Flavour, string | undefined> = {
  bubblewrap: bubblewrap.status === 'ready' ? undefined : bubblewrap.reason,
  plain: undefined,
  docker: process.env.DOCKER_HOST ? undefined : 'DOCKER_HOST names no engine',
};

export const platform: Platform = {
  image: 'debian:bookworm-slim',
  packages: [],
  fallbackPackages: {},
  hostPaths: [],
  maskedPaths: [],
};

/** A suite whose runtimes are of one flavour, with a cache of its own. */
export function describeFlavour(flavour: Flavour, body: () => void): void {
  const reason = skipReasons[flavour];
  describe.skipIf(reason)(reason ? `${flavour} (skipped: ${reason})` : flavour, () => {
    beforeAll(() => {
      vi.stubEnv('FEATCARVE_CACHE', mkdtempSync(join(tmpdir(), 'featcarve cache-')));
      vi.stubEnv('FEATCARVE_RUNTIME', flavour === 'docker' ? 'docker' : 'local');
      vi.stubEnv('FEATCARVE_BUBBLEWRAP', flavour === 'plain' ? '0' : '1');
    });
    afterAll(async () => {
      await cleanRuntimes({});
      rmSync(cachePath(), { recursive: true });
      vi.unstubAllEnvs();
    });
    body();
  });
}

export function describeEachFlavour(body: (flavour: Flavour) => void): void {
  for (const flavour of ['bubblewrap', 'plain', 'docker'] as const)
    describeFlavour(flavour, () => body(flavour));
}

export async function openForTest(signal?: AbortSignal): Promise<Runtime> {
  const runtime = await openRuntime({ signal });
  onTestFinished(() => runtime.close());
  return runtime;
}

export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'featcarve-host-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** An install that runs a script, with the prefix as `$1`. */
export function installOf(script: string, overrides: Partial<Install<undefined>> = {}): Install<undefined> {
  return {
    platform,
    access: { env: {}, paths: [] },
    steps: async (sandbox) => void (await shell(sandbox, script, sandbox.prefix)),
    ...overrides,
  };
}

/** The output of a script that must succeed. */
export async function shell(sandbox: Sandbox, script: string, ...args: string[]): Promise<string> {
  const result = await sandbox.run({ argv: ['bash', '-ec', script, 'bash', ...args], cwd: '.' });
  expect(result, result.output).toMatchObject({ status: 'exited', exitCode: 0 });
  return result.output;
}

/** Serves on loopback until the test ends, and gives the port. */
export async function serve(listener: RequestListener): Promise<number> {
  const server = createServer(listener);
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close().closeAllConnections());
  return (server.address() as AddressInfo).port;
}

export function ourLabel(): { label: string[] } {
  return { label: [`${SCOPE_LABEL}=${currentScope()}`] };
}

/** The containers or sandbox folders of the current cache. */
export async function sandboxesLeft(flavour: Flavour): Promise<string[]> {
  if (flavour !== 'docker')
    return existsSync(cachePath('sandboxes')) ? readdirSync(cachePath('sandboxes')) : [];
  return (await new Docker().listContainers({ all: true, filters: ourLabel() })).map(({ Id }) => Id);
}

export function isRunning(word: string): boolean {
  return (existsSync('/proc') ? readdirSync('/proc') : []).some((pid) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes(word);
    } catch {
      return false;
    }
  });
}
