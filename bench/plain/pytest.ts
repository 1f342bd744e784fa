import { existsSync } from 'node:fs';
import { mkdir, readFile, rm } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import { execa } from 'execa';
import { z } from 'zod';
import { packagePath } from '../../base/locations.js';
import type { StoredRepository } from '../harness/stored.js';
import { addGenerated, dateByContent, unpackSource } from './files.js';
import { buildVenv, type Venv, type VenvRequest } from './venv.js';

const LIMIT_MS = 30 * 60_000;

const outcomesSchema = z.record(z.string(), z.enum(['passed', 'failed', 'skipped']));

/** Where one pytest runs at a time. The workspace keeps its path, because bytecode is cached by path. */
export interface Desk {
  repository: StoredRepository;
  venv: Venv;
  folder: string;
  signal: AbortSignal;
}

export interface PytestRun {
  /** By node id. Empty when pytest could not start, as when a `conftest.py` does not import. */
  outcomes: ReadonlyMap<string, 'passed' | 'failed' | 'skipped'>;
  exitCode: number | undefined;
  output: string;
}

export function workspaceOf(desk: Desk): string {
  return join(desk.folder, 'workspace');
}

function variables(desk: Desk): Record<string, string> {
  const { import_roots, variables: learnt, overrides } = desk.repository.environment;
  const roots = import_roots.map((root) => join(workspaceOf(desk), root));
  return {
    PATH: [join(desk.venv.folder, 'bin'), '/usr/local/bin', '/usr/bin', '/bin'].join(delimiter),
    HOME: join(desk.folder, 'home'),
    TMPDIR: join(desk.folder, 'tmp'),
    LANG: 'C.UTF-8',
    TZ: 'UTC',
    PYTHONPATH: [...roots, packagePath('bench', 'plain')].join(delimiter),
    PYTHONPYCACHEPREFIX: join(desk.venv.folder, 'bytecode'),
    ...learnt,
    ...overrides.env,
  };
}

type Timed = Omit<PytestRun, 'outcomes'> & { seconds: number };

/** A desk with the repository's untouched source on it. */
export async function sourceDesk(request: VenvRequest, signal: AbortSignal): Promise<Desk> {
  const { repository, folder } = request;
  const desk = {
    repository,
    folder,
    signal,
    venv: await buildVenv({ ...request, folder: join(folder, 'venv') }, signal),
  };
  await unpackSource(repository, workspaceOf(desk));
  await addGenerated(repository, workspaceOf(desk));
  return desk;
}

/** Runs pytest with the project's own settings, and times nothing but that. */
export async function timePytest(
  desk: Desk,
  args: readonly string[],
  wrapper: readonly string[] = [],
): Promise<Timed> {
  const options = [
    '--rootdir',
    workspaceOf(desk),
    '--continue-on-collection-errors',
    '--maxfail=0',
    '--tb=short',
  ];
  const own = desk.repository.environment.overrides.pytest_args ?? [];
  const run = await timeCommand(
    desk,
    [...wrapper, desk.venv.python, '-m', 'pytest', ...options, ...own, ...args],
    LIMIT_MS,
  );
  if (run.timedOut) throw new Error(`pytest did not finish in ${LIMIT_MS / 60_000} minutes`);
  return run;
}

/** Runs a command where and how pytest would be run. */
export async function timeCommand(
  desk: Desk,
  [program = '', ...args]: readonly string[],
  limitMs: number,
): Promise<Timed & { timedOut: boolean }> {
  const workspace = workspaceOf(desk);
  await dateByContent(workspace);
  for (const name of ['home', 'tmp']) await mkdir(join(desk.folder, name), { recursive: true });

  const run = await execa(program, args, {
    cwd: join(workspace, desk.repository.environment.pytest.cwd),
    env: variables(desk),
    extendEnv: false,
    stdin: 'ignore',
    all: true,
    reject: false,
    timeout: limitMs,
    cancelSignal: desk.signal,
  });
  desk.signal.throwIfAborted();
  return { exitCode: run.exitCode, output: run.all, seconds: run.durationMs / 1000, timedOut: run.timedOut };
}

export async function runPytest(desk: Desk, args: readonly string[]): Promise<PytestRun> {
  const file = join(desk.folder, 'outcomes.json');
  await rm(file, { force: true });
  const run = await timePytest(desk, ['-p', 'bench_outcomes', `--bench-outcomes=${file}`, ...args]);
  const outcomes = existsSync(file) ? outcomesSchema.parse(JSON.parse(await readFile(file, 'utf8'))) : {};
  return { ...run, outcomes: new Map(Object.entries(outcomes)) };
}

/** The last thing that pytest said, for a run that went wrong. */
export function lastWords({ output }: { output: string }): string {
  return output.trim().split('\n').at(-1) ?? '';
}
