import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { execa, type ResultPromise } from 'execa';
import { inject } from 'vitest';
import { packagePath } from '../../base/locations.js';

export interface CliOptions {
  cwd?: string;
  /** Defaults to one cache for the whole run, so that each environment is built once. */
  cache?: string;
  /** Uses the engine that DOCKER_HOST names. Guard the test with `hasDocker`. */
  docker?: boolean;
  env?: Record<string, string>;
}

export const hasDocker = Boolean(process.env.DOCKER_HOST);

/** A new, empty folder that goes when the run ends. */
export function newFolder(): string {
  return mkdtempSync(join(inject('runFolder'), 'folder-'));
}

export function cliVariables({ cache, docker, env }: CliOptions = {}): Record<string, string> {
  // Never unset: that would mean the default socket, and whatever engine the machine's owner runs there.
  const nowhere = `unix://${join(inject('runFolder'), 'no-engine.sock')}`;
  return {
    FEATCARVE_CACHE: cache ?? join(inject('runFolder'), 'cache'),
    FEATCARVE_RUNTIME: docker ? 'docker' : 'local',
    ...env,
    DOCKER_HOST: (docker && process.env.DOCKER_HOST) || nowhere,
  };
}

/** Runs the built command line, which `npm test` keeps current. It never rejects: look at `exitCode`. */
export function cli(args: readonly string[], options: CliOptions = {}): ResultPromise<{ reject: false }> {
  return execa(process.execPath, [packagePath('dist', 'cli', 'main.js'), ...args], {
    cwd: options.cwd ?? newFolder(),
    env: cliVariables(options),
    reject: false,
  });
}

/** The JSON of a command that must succeed. */
export async function cliJson<T>(
  [command = '', ...args]: readonly string[],
  options?: CliOptions,
): Promise<T> {
  const { exitCode, stdout, stderr } = await cli([command, '--json', ...args], options);
  if (exitCode !== 0) throw new Error(`featcarve ${command} exited with ${exitCode}:\n${stderr}`);
  return JSON.parse(stdout);
}
