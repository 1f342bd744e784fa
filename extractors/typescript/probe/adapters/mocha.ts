import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, relative, resolve } from 'node:path';
import { ASSIGNMENT_DESCRIPTOR, type Assignment } from '../protocol/job.js';
import { findPackage, receiveAssignment } from '../report/assignment.js';
import { Session } from '../report/session.js';
import {
  followRunner,
  type MochaRunner,
  type MochaSuite,
  type MochaTest,
  selectTests,
} from './mocha-runner.js';

interface Mocha {
  files: string[];
  suite: MochaSuite;
  options: { ui?: string };
  _reporter: unknown;
  ui(name: string): void;
  loadFiles(): void;
  loadFilesAsync?(...args: unknown[]): Promise<void>;
  run(...args: unknown[]): unknown;
}

interface MochaModule {
  prototype: Mocha;
  Runnable: { prototype: { timeout(...ms: unknown[]): unknown; resetTimeout(): void } };
  Suite: { prototype: MochaSuite; create(parent: MochaSuite, title: string): MochaSuite };
}

const RESTARTED = '--restarted';

/** Runs Mocha's own command line, which it is given, so that every configuration file works as it does there. */
export function runMocha(): void {
  const [, program = '', ...given] = process.argv;
  const args = given.filter((each) => each !== RESTARTED);
  const folder = findPackage('mocha');
  const load = createRequire(join(folder, 'package.json'));

  const options = given.includes(RESTARTED) ? [] : nodeOptions(folder, args);
  if (options.length > 0) {
    const argv = [...process.execArgv, ...options, program, RESTARTED, ...args];
    const stdio = [0, 1, 2, ASSIGNMENT_DESCRIPTOR];
    process.exit(spawnSync(process.execPath, argv, { stdio }).status ?? 1);
  }

  const assignment = receiveAssignment();
  const session = new Session(assignment);
  session.install(globalThis);
  const mocha = load(folder);
  follow(mocha.default ?? mocha, session, assignment);
  const cli = cliModule(folder, 'index');
  process.argv = [process.execPath, join(folder, 'bin', '_mocha'), ...args, '--timeout', '0'];
  if (cli === undefined) load('./bin/_mocha');
  else
    load(cli).main([
      ...process.argv.slice(2),
      '--no-parallel',
      '--no-watch',
      '--no-bail',
      '--reporter',
      'dot',
    ]);
}

/** Mocha 12 changed their endings. Before 6 there are none. */
function cliModule(folder: string, name: string): string | undefined {
  return ['js', 'cjs'].map((ending) => join(folder, 'lib', 'cli', `${name}.${ending}`)).find(existsSync);
}

/** @babel/register would do this on exit, but the supervisor does not wait for that. */
function saveBabelCache(): void {
  for (const [path, module] of Object.entries(createRequire(process.execPath).cache))
    if (/@babel\/register\/lib\/(worker\/)?cache\.js$/.test(path)) module?.exports.save?.();
}

/** The options for Node among Mocha's own, which only a new process can have. */
function nodeOptions(folder: string, args: string[]): string[] {
  const [flagsFile, optionsFile] = [cliModule(folder, 'node-flags'), cliModule(folder, 'options')];
  if (!flagsFile || !optionsFile) return [];
  const load = createRequire(flagsFile);
  const { isNodeFlag, unparseNodeFlags } = load(flagsFile);
  const options: Record<string, unknown> = load(optionsFile).loadOptions(args);
  const listed = [options['node-option'] ?? []].flat().map((option) => `--${option}`);
  const flags = Object.entries(options).filter(([name]) => isNodeFlag(name) && !name.startsWith('inspect'));
  return listed.length > 0 ? listed : unparseNodeFlags(Object.fromEntries(flags));
}

function follow({ prototype, Runnable, Suite }: MochaModule, session: Session, assignment: Assignment): void {
  const { loadFiles, loadFilesAsync, run } = prototype;
  const { addTest } = Suite.prototype;
  const leftOut = new Set(assignment.leaveOut);
  let isLoaded = false;

  Suite.prototype.addTest = function (test: MochaTest): unknown {
    session.created(test);
    return addTest.call(this, test);
  };

  // Only the supervisor times tests, even those that set a limit of their own.
  Runnable.prototype.timeout = function (...ms): unknown {
    return ms.length === 0 ? 0 : this;
  };
  // Mocha 11 sets a timer even then, which would hide that a test waits for nothing.
  Runnable.prototype.resetTimeout = (): void => {};

  /** Mocha would stop at the first file that fails. Each step leaves it with one file, and is told how that went. */
  function* eachFile(mocha: Mocha): Generator<(error: unknown) => void> {
    const all = mocha.files.map((file) => resolve(file));
    const { suite } = mocha;
    isLoaded = true;
    for (const path of all.filter((each) => !leftOut.has(relative(assignment.workspace, each)))) {
      const [suites, tests] = [[...suite.suites], [...suite.tests]];
      mocha.files = [path];
      session.load(path);
      yield (error) => {
        session.unloaded(path, error);
        Object.assign(suite, { suites, tests });
        // The interface still takes the broken suite for the current one.
        suite.removeAllListeners('pre-require');
        mocha.ui(mocha.options.ui ?? 'bdd');
      };
      session.leave();
    }
    mocha.files = [];
  }

  if (loadFilesAsync)
    prototype.loadFilesAsync = async function (...args): Promise<void> {
      for (const onError of eachFile(this)) await loadFilesAsync.apply(this, args).catch(onError);
    };

  prototype.run = function (...args): unknown {
    for (const onError of isLoaded ? [] : eachFile(this)) {
      try {
        loadFiles.call(this);
      } catch (error) {
        onError(error);
      }
    }
    saveBabelCache();
    selectTests(session, this.suite, (title) => Suite.create(this.suite, title));
    this._reporter = class {
      constructor(runner: MochaRunner) {
        followRunner(session, runner);
      }
    };
    return run.apply(this, args);
  };
}
