import { existsSync } from 'node:fs';
import { mkdir, readFile, rm } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import { execa } from 'execa';
import { z } from 'zod';
import { packagePath } from '../../locations.js';
import type { StoredRepository } from '../stored.js';
import { dateByContent } from './files.js';
import type { Venv } from './venv.js';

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
  const { import_roots, overrides } = desk.repository.environment;
  const roots = import_roots.map((root) => join(workspaceOf(desk), root));
  return {
    PATH: [join(desk.venv.folder, 'bin'), '/usr/local/bin', '/usr/bin', '/bin'].join(delimiter),
    HOME: join(desk.folder, 'home'),
    TMPDIR: join(desk.folder, 'tmp'),
    LANG: 'C.UTF-8',
    TZ: 'UTC',
    PYTHONPATH: [...roots, packagePath('bench', 'plain')].join(delimiter),
    PYTHONPYCACHEPREFIX: join(desk.venv.folder, 'bytecode'),
    ...overrides.env,
  };
}

/** Runs pytest with the project's own settings, and times nothing but that. */
export async function timePytest(
  desk: Desk,
  args: readonly string[],
): Promise<Omit<PytestRun, 'outcomes'> & { seconds: number }> {
  const workspace = workspaceOf(desk);
  const { pytest, overrides } = desk.repository.environment;
  await dateByContent(workspace);
  for (const name of ['home', 'tmp']) await mkdir(join(desk.folder, name), { recursive: true });

  const options = ['--rootdir', workspace, '--continue-on-collection-errors', '--maxfail=0', '--tb=short'];
  const run = await execa(
    desk.venv.python,
    ['-m', 'pytest', ...options, ...(overrides.pytest_args ?? []), ...args],
    {
      cwd: join(workspace, pytest.cwd),
      env: variables(desk),
      extendEnv: false,
      stdin: 'ignore',
      all: true,
      reject: false,
      timeout: LIMIT_MS,
      cancelSignal: desk.signal,
    },
  );
  desk.signal.throwIfAborted();
  if (run.timedOut) throw new Error(`pytest did not finish in ${LIMIT_MS / 60_000} minutes`);
  return { exitCode: run.exitCode, output: run.all, seconds: run.durationMs / 1000 };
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
