import { mkdirSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { Assignment } from '../protocol/job.js';
import { chooseFiles, findPackage } from '../report/assignment.js';
import { Session } from '../report/session.js';
import { followCircus, type JestEnvironment, NEVER } from './jest-circus.js';

type TsJestOptions = Record<string, unknown>;

interface TestFile {
  path: string;
  context: {
    config: { transform: [string, string, TsJestOptions?][]; globals: Record<string, TsJestOptions> };
  };
}

type Framework = (...args: [unknown, unknown, JestEnvironment, unknown, string]) => Promise<unknown>;

export async function runJest(assignment: Assignment): Promise<void> {
  const { args, paths, config_file } = assignment.suite;
  const session = new Session(assignment);
  const load = createRequire(assignment.programs);
  const cli = findPackage('jest-cli', findPackage('jest'));
  const circus = createRequire(join(findPackage('jest-config', cli), 'index.js'))('jest-circus/runner');
  const framework: Framework = circus.default ?? circus;

  // A project's own environment, or a comment in a test file, would replace an environment of ours. Neither
  // replaces the framework.
  const testRunner: Framework = (globalConfig, config, environment, runtime, path) => {
    followCircus(session, environment, path);
    return framework(globalConfig, config, environment, runtime, path);
  };

  class Sequencer {
    sort = (all: TestFile[]): TestFile[] => {
      for (const config of new Set(all.map(({ context }) => context.config)))
        stopTypeChecks(config, assignment.needsTypes);
      return chooseFiles(assignment, all, ({ path }) => path);
    };
    cacheResults(): void {}
  }

  class Reporter {
    // By their older names, which Jest 25 needs.
    onTestStart = ({ path }: TestFile): void => session.load(path);
    onTestResult = (
      { path }: TestFile,
      result: { testExecError?: unknown; testResults: unknown[] },
    ): void => {
      if (result.testExecError && result.testResults.length === 0)
        session.unloaded(path, withType(result.testExecError));
      session.leave();
    };
  }

  /**
   * Jest takes these only as files, and compiles any that is outside a `node_modules`. Their paths are part of the key
   * of all that it has compiled, and so must be the same in every run.
   */
  function offer(option: string, value: unknown): string {
    const folder = join(assignment.cache, 'node_modules');
    const path = join(folder, `${option}.cjs`);
    mkdirSync(folder, { recursive: true });
    writeFileSync(path, '');
    load(path);
    Object.assign(load.cache[path] ?? {}, { exports: value });
    return `--${option}=${path}`;
  }

  process.env.NODE_ENV ??= 'test';
  await load(cli).run([
    ...paths,
    ...args,
    ...(config_file ? [`--config=${config_file}`] : []),
    ...['--runInBand', '--ci', '--passWithNoTests', '--bail=0', `--testTimeout=${NEVER}`],
    ...['--coverage=false', '--watchman=false', `--cacheDirectory=${join(assignment.cache, 'jest')}`],
    ...[offer('testRunner', testRunner), offer('testSequencer', Sequencer), offer('reporters', Reporter)],
  ]);
  session.done();
}

/** A cut leaves type errors behind, and a solution is judged by what it does. */
function stopTypeChecks({ transform, globals }: TestFile['context']['config'], needsTypes: boolean): void {
  const entries = transform.filter(([, path]) => path.includes('ts-jest'));
  const changed = (options: TsJestOptions | undefined): TsJestOptions => ({
    ...options,
    diagnostics: false,
    // It is several times faster. In an ES module, the export of a type would then fail to link.
    ...(!needsTypes && !options?.useESM && !globals['ts-jest']?.useESM && { isolatedModules: true }),
  });
  for (const entry of entries) entry[2] = changed(entry[2]);
  if (entries.length > 0) globals['ts-jest'] = changed(globals['ts-jest']);
}

/** Jest hands on a copy of the error, in which only the stack still has its name. */
function withType(error: { message?: string; stack?: string }): object {
  const [, name = 'Error', detail] = /^(\w*Error): (.*)/m.exec(error.stack ?? '') ?? [];
  // Its own advice on syntax runs to a page, before the error.
  const message = /^\W*(\d+m)?Jest encountered/.test(error.message ?? '') ? detail : error.message;
  return { name, message: message ?? '', stack: error.stack };
}
