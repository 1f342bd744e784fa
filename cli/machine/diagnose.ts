import { existsSync } from 'node:fs';
import { access, constants, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { execa } from 'execa';
import { unique } from '../../base/collections.js';
import { cachePath } from '../../base/locations.js';
import { findInterpreters, findUv } from '../../extractors/python/environment/index.js';
import { loadParser } from '../../extractors/python/syntax/parser.js';
import { readChoice } from '../../runtime/choice.js';
import { inspectRuntimes, type RuntimesReport } from '../../runtime/machine/inspect.js';
import type { RuntimeOptions } from '../../runtime/runtime.js';

export interface Check {
  name: string;
  /** `absent` is something that the chosen runtime can do without. */
  status: 'ok' | 'absent' | 'warning' | 'failed';
  detail: string;
}

export interface Diagnosis {
  ready: boolean;
  runtime: 'docker' | 'local';
  checks: Check[];
}

async function checkGit(): Promise<Check> {
  const { failed, stdout } = await execa('git', ['--version'], { reject: false });
  return failed
    ? { name: 'git', status: 'failed', detail: 'not found; install git' }
    : { name: 'git', status: 'ok', detail: stdout.replace('git version ', '') };
}

async function checkParser(): Promise<Check> {
  try {
    await loadParser();
    return { name: 'parser', status: 'ok', detail: 'tree-sitter loads' };
  } catch (error) {
    const detail = `tree-sitter does not load (${(error as Error).message}); install featcarve again`;
    return { name: 'parser', status: 'failed', detail };
  }
}

async function checkCache(): Promise<Check> {
  let nearest = cachePath();
  while (!existsSync(nearest)) nearest = dirname(nearest);
  const writable = await access(nearest, constants.W_OK).then(
    async () => (await stat(nearest)).isDirectory(),
    () => false,
  );
  return writable
    ? { name: 'cache', status: 'ok', detail: cachePath() }
    : { name: 'cache', status: 'failed', detail: `cannot write ${cachePath()}; set FEATCARVE_CACHE` };
}

async function checkPython(needed: boolean): Promise<Check> {
  const versions = unique((await findInterpreters()).map(({ version }) => version));
  if (versions.length > 0) return { name: 'python', status: 'ok', detail: versions.join(', ') };
  const detail = 'no supported version found; the local runtime needs Python 3.9 or later';
  return { name: 'python', status: needed ? 'failed' : 'absent', detail };
}

async function checkUv(): Promise<Check> {
  const path = await findUv();
  return path
    ? { name: 'uv', status: 'ok', detail: path }
    : { name: 'uv', status: 'absent', detail: 'local installs use venv and pip, which is slower' };
}

function checkDocker({ docker }: RuntimesReport, needed: boolean): Check {
  if (docker.status === 'unavailable') {
    return { name: 'docker', status: needed ? 'failed' : 'absent', detail: docker.reason };
  }
  const base = docker.baseImage ? `, building on ${docker.baseImage}` : '';
  return { name: 'docker', status: 'ok', detail: docker.version + base };
}

function checkBubblewrap({ bubblewrap }: RuntimesReport, needed: boolean): Check {
  if (bubblewrap.status === 'ready')
    return { name: 'bubblewrap', status: 'ok', detail: 'isolates local runs' };
  const detail = `${bubblewrap.reason}; local runs can reach your files and the network`;
  return { name: 'bubblewrap', status: needed ? 'warning' : 'absent', detail };
}

/** Judges the machine by the runtime that a command with the same options would use. Changes nothing. */
export async function diagnose(options: RuntimeOptions): Promise<Diagnosis> {
  const runtimes = await inspectRuntimes(options);
  const docker = runtimes.docker.status === 'ready' || readChoice(options).runtime === 'docker';
  const checks: Check[] = await Promise.all([
    { name: 'node', status: 'ok', detail: process.versions.node } as const,
    checkGit(),
    checkParser(),
    checkCache(),
    checkDocker(runtimes, docker),
    checkPython(!docker),
    checkUv(),
    checkBubblewrap(runtimes, !docker),
  ]);
  const ready = checks.every(({ status }) => status !== 'failed');
  return { ready, runtime: docker ? 'docker' : 'local', checks };
}
