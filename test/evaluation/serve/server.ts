import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { type CliOptions, cli, cliVariables } from '../../support/cli.js';

/** For `expect.poll`, on a busy machine. */
export const PATIENT = { timeout: 120_000, interval: 100 };

export interface Answer {
  status: number;
  headers: Headers;
  // biome-ignore lint/suspicious/noExplicitAny: the tests say what it must be.
  body: any;
}

export interface Server {
  url: string;
  /** `route` is a method and a path. A body that is not text is sent as JSON. */
  call(route: string, body?: unknown, init?: RequestInit): Promise<Answer>;
  health(): Promise<Answer['body']>;
  /** Its folders in the cache. */
  sandboxes(): string[];
  stop(): Promise<{ exitCode?: number; stdout: string; stderr: string }>;
}

export async function startServer(args: readonly string[], options: CliOptions = {}): Promise<Server> {
  const env = { FEATCARVE_TOKEN: '', ...options.env };
  const child = cli(['serve', '--port', '0', ...args], { ...options, env });
  const failed = child.then(({ stderr }) => Promise.reject(new Error(stderr)));
  const [url] = await Promise.race([once(createInterface(child.stdout), 'line'), failed]);

  async function call(route: string, body?: unknown, init: RequestInit = {}): Promise<Answer> {
    const [method, path] = route.split(' ');
    const text = typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body);
    const response = await fetch(url + path, { method, body: text, ...init });
    return { status: response.status, headers: response.headers, body: await response.json() };
  }
  return {
    url,
    call,
    health: async () => (await call('GET /health')).body,
    sandboxes() {
      const folder = join(cliVariables(options).FEATCARVE_CACHE ?? '', 'sandboxes');
      return existsSync(folder) ? readdirSync(folder).filter((name) => name.includes(`-${child.pid}-`)) : [];
    },
    stop() {
      child.kill('SIGTERM');
      return child;
    },
  };
}
