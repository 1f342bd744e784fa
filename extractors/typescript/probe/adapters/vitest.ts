import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Assignment } from '../protocol/job.js';
import { chooseFiles, findPackage } from '../report/assignment.js';
import { Session } from '../report/session.js';
import { ASSIGNMENT_KEY } from './vitest-worker.js';

// What Vitest 1 to 4 have in common.

type Settings = Record<string, unknown>;
type Specification = { moduleId: string } | [project: unknown, path: string];

interface ViteServer {
  config: { server: { fs: { allow: string[] } } };
}

interface Project {
  config: Settings & { poolOptions?: Record<string, Settings | undefined>; sequence: Settings };
  /** `server` before Vitest 3. */
  vite?: ViteServer;
  server?: ViteServer;
  provide?(key: string, value: unknown): void;
}

interface Vitest extends Project {
  projects: Project[];
  state: { getUnhandledErrors(): unknown[]; getFiles(): { result?: unknown }[] };
  start(filters: readonly string[]): Promise<unknown>;
  getCoreWorkspaceProject?(): Project;
}

interface VitestNode {
  createVitest(mode: 'test', options: Settings): Promise<Vitest>;
  parseCLI?(argv: string[]): { options: Settings };
}

type Exported = string | { import?: Exported; default?: Exported } | undefined;

/** Tests take turns, and only the supervisor times them. */
const PINNED: Settings = {
  fileParallelism: false,
  maxWorkers: 1,
  minWorkers: 1,
  maxConcurrency: 1,
  testTimeout: 0,
  hookTimeout: 0,
  bail: 0,
  allowOnly: true,
  passWithNoTests: true,
  // A solution may edit a source file, so a test inside one cannot be graded.
  includeSource: [],
};

export async function runVitest(assignment: Assignment): Promise<void> {
  const { args, paths, config_file, node_args } = assignment.suite;
  const session = new Session(assignment);
  const folder = findPackage('vitest');
  const { exports, version } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const entry = (name: string): string => join(folder, targetOf(exports[name]));
  if (version.startsWith('0.'))
    throw new Error(`Vitest ${version} is too old. Version 1 or later is needed.`);

  Object.assign(process.env, { TEST: 'true', VITEST: 'true', NODE_ENV: process.env.NODE_ENV ?? 'test' });
  handToWorkers(node_args);
  const { createVitest, parseCLI } = (await import(pathToFileURL(entry('./node')).href)) as VitestNode;
  const { '--': _, ...own } = (args.length > 0 && parseCLI?.(['vitest', 'run', ...args]).options) || {};
  const vitest = await createVitest('test', {
    ...own,
    ...PINNED,
    ...(config_file ? { config: config_file } : {}),
    run: true,
    watch: false,
    cache: false,
    api: false,
    ui: false,
    reporters: [{}],
    coverage: { enabled: false },
    typecheck: { enabled: false },
    ...cacheOptions(assignment, version),
  });

  // Vitest hands a file in such a folder to Node as it is, unless the project has it compile everything.
  const runner = join(assignment.scratch, 'node_modules', 'vitest-runner.mjs');
  mkdirSync(dirname(runner), { recursive: true });
  writeFileSync(runner, runnerModule(assignment, version, entry));
  for (const project of [vitest, ...vitest.projects]) {
    const { config } = project;
    // For jsdom and its like, Vite compiles only files that it may serve.
    (project.vite ?? project.server)?.config.server.fs.allow.push(dirname(runner));
    pin(config, runner);
    if (assignment.sharesWorker) shareWorker(config);
  }
  vitest.config.sequence.sequencer = class {
    shard = (all: Specification[]): Specification[] => all;
    sort = (all: Specification[]): Specification[] =>
      chooseFiles(assignment, all, (each) => ('moduleId' in each ? each.moduleId : each[1]));
  };
  // Unlike a variable or a file, this reaches a worker in a place from which it can be erased.
  (vitest.provide ? vitest : vitest.getCoreWorkspaceProject?.())?.provide?.(ASSIGNMENT_KEY, assignment);

  await vitest.start(paths).catch((error: { code?: string }) => {
    if (error.code !== 'VITEST_FILES_NOT_FOUND') throw error;
  });
  const [error] = vitest.state.getUnhandledErrors();
  if (error && vitest.state.getFiles().every(({ result }) => !result)) throw causeOf(error);
  if (error) console.error(error);
  session.done();
}

/** Vitest has kept what it compiles since 4.0.11, and ignored these options before. */
function cacheOptions({ moduleCache }: Assignment, version: string): Settings {
  const options = { fsModuleCache: true, fsModuleCachePath: moduleCache };
  if (!moduleCache) return {};
  return Number.parseInt(version, 10) > 4 ? options : { experimental: options };
}

/** Vitest keeps most of its own options for Node from its workers. */
function handToWorkers(options: readonly string[]): void {
  const isAllowed = (word: string): boolean =>
    !word.startsWith('-') || process.allowedNodeEnvironmentFlags.has(word);
  if (options.length > 0 && options.every(isAllowed))
    process.env.NODE_OPTIONS = [
      process.env.NODE_OPTIONS ?? '',
      ...options.map((word) => JSON.stringify(word)),
    ]
      .join(' ')
      .trim();
}

function shareWorker(config: Project['config']): void {
  if (config.pool !== 'forks' && config.pool !== 'threads') return;
  config.isolate = false;
  for (const pool of Object.values(config.poolOptions ?? {})) Object.assign(pool ?? {}, { isolate: false });
}

/** Vitest only says that a worker did not start, and hands on a copy of the reason. */
function causeOf(error: unknown): unknown {
  const { cause, stack } = error as { cause?: { stack?: string }; stack?: string };
  return cause?.stack ?? stack ?? error;
}

function pin(config: Project['config'], runner: string): void {
  Object.assign(config, PINNED, { runner });
  Object.assign(config.sequence, { shuffle: false, concurrent: false });
  Object.assign(config.typecheck ?? {}, { enabled: false });
  Object.assign(config.snapshotOptions ?? {}, { updateSnapshot: 'none' });
  for (const pool of Object.values(config.poolOptions ?? {}))
    Object.assign(pool ?? {}, { minThreads: 1, maxThreads: 1, minForks: 1, maxForks: 1 });
}

/** It lies outside the project, and so must name Vitest's files by their paths. */
function runnerModule({ programs }: Assignment, version: string, entry: (name: string) => string): string {
  const from = (path: string): string => `from ${JSON.stringify(path)};`;
  const [major = 0, minor = 0] = version.split('.').map(Number);
  const parts =
    major > 4 || (major === 4 && minor >= 1)
      ? ['const Base = vitest.TestRunner, { getCurrentSuite } = Base;']
      : [
          `import { VitestTestRunner as Base } ${from(entry('./runners'))}`,
          `import { getCurrentSuite } ${from(entry('./suite'))}`,
        ];
  return [
    `import { createRequire } from 'node:module';`,
    `import * as vitest ${from(entry('.'))}`,
    ...parts,
    `const program = ${JSON.stringify(join(programs, 'vitest-worker.cjs'))};`,
    'export default createRequire(program)(program).extendRunner(Base, getCurrentSuite, vitest, globalThis);',
  ].join('\n');
}

function targetOf(exported: Exported): string {
  if (exported === undefined) throw new Error('This version of Vitest is not supported.');
  return typeof exported === 'string' ? exported : targetOf(exported.import ?? exported.default);
}
