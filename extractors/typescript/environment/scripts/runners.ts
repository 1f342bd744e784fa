// Tells which test runner a command starts.

import { posix } from 'node:path';
import { readArguments } from '../../../shared/ci/arguments.js';
import type { RunnerName } from '../../settings/schema.js';

export interface RunnerCall {
  runner: RunnerName;
  /** The program as it was named, which may be a wrapper such as `borp`. */
  program: string;
  args: string[];
  nodeArgs: string[];
}

export const RUNNER_TITLES = 'Vitest, Jest, Mocha and node:test';

/** Node's options have no value, apart from these. */
export const NODE_FLAGS =
  /^(?!(-[rCep]|--(require|import|loader|experimental-loader|conditions|env-file(-if-exists)?|eval|print|tsconfig|disable-warning|test-(reporter(-destination)?|concurrency|timeout|shard|(name|skip)-pattern|isolation|coverage-\w+)))$)(-\w|--[^=]+)$/;

const RUNNERS: Readonly<Record<string, RunnerName>> = {
  vitest: 'vitest',
  jest: 'jest',
  mocha: 'mocha',
  _mocha: 'mocha',
  'ts-mocha': 'mocha',
  borp: 'node',
};

const OTHER_RUNNER =
  /^(ava|tap|tape|uvu|jasmine|karma|qunit|lab|cypress|testem|wtr|web-test-runner|nodeunit|vows|zora|brittle|cucumber-js)$|^(bun|deno|playwright|react-scripts|craco|ng|ember|vue-cli-service|hardhat|aegir) test\b/;

export function readRunnerCall([path = '', ...args]: readonly string[]): RunnerCall | undefined {
  const program = programOf(path);
  const runner = Object.hasOwn(RUNNERS, program) ? RUNNERS[program] : undefined;
  if (runner) {
    const runsNoTests = runner === 'vitest' && /^(bench|typecheck|list|init)$/.test(args[0] ?? '');
    return runsNoTests ? undefined : { runner, program, args, nodeArgs: [] };
  }
  if (program !== 'node' && program !== 'tsx') return undefined;

  const loader = program === 'tsx' ? ['--import', 'tsx'] : [];
  const { options, positionals } = readArguments(args, NODE_FLAGS, true);
  if (options.some(([name]) => name === '--test')) return { runner: 'node', program, args, nodeArgs: loader };
  const inner = positionals[0]?.includes('node_modules/') ? readRunnerCall(positionals) : undefined;
  const own = args.slice(0, args.length - positionals.length).filter((word) => word !== '--');
  return inner && { ...inner, nodeArgs: [...loader, ...own, ...inner.nodeArgs] };
}

/** The name of a test runner that featcarve cannot drive, if the command starts one. */
export function otherRunner([path = '', verb = '']: readonly string[]): string | undefined {
  const program = programOf(path);
  return OTHER_RUNNER.test(program) || OTHER_RUNNER.test(`${program} ${verb}`) ? program : undefined;
}

export function isOtherRunnerPackage(name: string): boolean {
  return OTHER_RUNNER.test(name);
}

export function programOf(path: string): string {
  const name = posix.basename(path);
  return path.includes('node_modules/') ? name.replace(/\.[cm]?js$/, '') : name;
}
