// Each runner is started by its own command line, with nothing added to the project's files.
import { existsSync } from 'node:fs';
import { readFile, rm } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { join as shellJoin } from 'shlex';
import { z } from 'zod';
import { type PlainProject, pathFor } from './project.js';

export interface PlainResult {
  file: string;
  titles: string[];
  status: string;
}

export interface PlainRun {
  results: PlainResult[];
  /** Files that failed with no test. */
  unloaded: string[];
  lastWords: string;
}

const reportSchema = z.object({
  testResults: z.array(
    z.object({
      name: z.string(),
      status: z.string().optional(),
      assertionResults: z.array(
        z.object({ ancestorTitles: z.array(z.string()), title: z.string(), status: z.string() }),
      ),
    }),
  ),
});

/** A cut may leave type errors in the feature's callers. */
const WITHOUT_TYPE_CHECKS = `--globals=${JSON.stringify({ 'ts-jest': { diagnostics: false } })}`;
const PATIENCE_MS = 60_000;

function commandLine({ repository }: PlainProject, report: string, files: readonly string[]): string {
  const { runner, args, paths, config_file, node_args } = repository.environment.suite;
  const beside = (name: string): string => fileURLToPath(new URL(name, import.meta.url));
  const own = [...args, ...(config_file ? ['--config', config_file] : [])];
  const words = {
    vitest: ['vitest', 'run', '--coverage.enabled=false', '--reporter=json', `--outputFile=${report}`],
    jest: [
      'jest',
      '--ci',
      '--runInBand',
      '--coverage=false',
      WITHOUT_TYPE_CHECKS,
      '--json',
      `--outputFile=${report}`,
    ],
    mocha: ['mocha', '--exit', `--timeout=${PATIENCE_MS}`, '--reporter', beside('mocha-reporter.cjs')],
    node: [
      ...['node', ...node_args, '--test', `--test-reporter=${beside('node-reporter.js')}`],
      `--test-reporter-destination=${report}`,
    ],
  }[runner];
  const options = runner === 'node' ? '' : `NODE_OPTIONS=${shellJoin([node_args.join(' ')])} `;
  // Before Node.js 21, only the shell expands patterns for `node --test`.
  const named = runner === 'node' ? paths.join(' ') : shellJoin(paths);
  return `${options}${shellJoin([...words, ...own])} ${files.length > 0 ? shellJoin([...files]) : named}`;
}

/** Builds the project and runs these files, or else its suite. `wrapper` are words to put before it all. */
export async function runPlainly(
  project: PlainProject,
  files: readonly string[] = [],
  wrapper: readonly string[] = [],
): Promise<PlainRun> {
  const { folder, repository, signal } = project;
  const { suite, build, variables } = repository.environment;
  const report = `${folder}.json`;
  await rm(report, { force: true });
  const paths = files.map((file) => join(folder, file));
  const script = [...build.map((step) => `(${step})`), commandLine(project, report, paths)].join('\n');
  const [program = '', ...args] = [...wrapper, 'bash', '-O', 'globstar', '-O', 'nullglob', '-c', script];
  const cwd = join(folder, suite.cwd);
  const { all } = await execa(program, args, {
    ...{ cwd, localDir: cwd, preferLocal: true, reject: false, all: true, cancelSignal: signal },
    ...{ stdin: 'ignore', extendEnv: false },
    env: { PATH: pathFor(project), HOME: process.env.HOME, TZ: 'UTC', ...variables, BENCH_REPORT: report },
  });
  signal.throwIfAborted();
  const text = existsSync(report) ? await readFile(report, 'utf8') : '';
  const { testResults } = text ? reportSchema.parse(JSON.parse(text)) : { testResults: [] };
  return {
    results: testResults.flatMap(({ name, assertionResults }) =>
      assertionResults.map(({ ancestorTitles, title, status }) => ({
        file: relative(folder, name),
        titles: [...ancestorTitles, title],
        status,
      })),
    ),
    unloaded: testResults
      .filter(({ status, assertionResults }) => status === 'failed' && assertionResults.length === 0)
      .map(({ name }) => relative(folder, name)),
    lastWords: String(all).trim().slice(-300),
  };
}
