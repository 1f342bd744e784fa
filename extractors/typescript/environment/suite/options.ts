import { split } from 'shlex';
import type { Tree } from '../../../../tree/tree.js';
import { type ParsedArguments, readArguments, valuesOf } from '../../../shared/ci/arguments.js';
import { isKnown } from '../../../shared/ci/job.js';
import type { ShellCommand } from '../../../shared/ci/shell.js';
import { joinPath } from '../../../shared/config/files.js';
import { stringsAt } from '../../../shared/config/values.js';
import type { RunnerName, Suite } from '../../settings/schema.js';
import { readYaml } from '../project/workspaces.js';
import { NODE_FLAGS, type RunnerCall } from '../scripts/runners.js';

interface OptionRules {
  /** The options that take no value. */
  flags: RegExp;
  /** Those that would change how a run goes or is reported. */
  dropped: RegExp;
  config: string[];
}

const RULES: Readonly<Record<RunnerName, OptionRules>> = {
  vitest: {
    flags:
      /^(-[wu]|--(no-[^=]*|run|watch|update|ui|open|globals|dom|silent|coverage(\.enabled)?|typecheck(\.enabled|\.only)?|passWithNoTests|allowOnly|isolate|threads|logHeapUsage|hideSkippedTests|color|disable-?[cC]onsole-?[iI]ntercept))$/,
    dropped:
      /^(-[wu]|--(no-)?(run|watch|update|ui|open|api|silent|coverage.*|typecheck.*|reporters?|outputFile.*|bail|shard|changed|retry|color|logHeapUsage|(max|min)-?[wW]orkers|file-?[pP]arallelism|allowOnly|sequence.*|inspect.*))$/,
    config: ['-c', '--config'],
  },
  jest: {
    flags:
      /^(-[iubo]|--(no-[^=]*|ci|coverage|collectCoverage|watch(All)?|runInBand|run-in-band|verbose|silent|colors?|bail|forceExit|force-exit|detectOpenHandles|passWithNoTests|updateSnapshot|onlyChanged|logHeapUsage|json|cache|expand|notify|randomize|runTestsByPath|errorOnDeprecated|(clear|reset|restore)Mocks|resetModules))$/,
    dropped:
      /^(-[iubow]|--(no-)?(ci|coverage.*|collectCoverage.*|watch.*|runInBand|run-in-band|max-?[wW]orkers|verbose|silent|colors?|bail|forceExit|force-exit|detectOpenHandles|updateSnapshot|onlyChanged|changedSince|logHeapUsage|json|outputFile|reporters|testResultsProcessor|shard|cache|notify|randomize))$/,
    config: ['-c', '--config'],
  },
  mocha: {
    flags:
      /^(-[bcCwpAiS]|--(no-[^=]*|recursive|exit|bail|colors?|watch|parallel|check-leaks|async-only|allow-uncaught|delay|full-trace|inline-diffs|diff|forbid-(only|pending)|fail-zero|invert|sort|trace-[a-z]+|throw-deprecation|expose-gc|enable-source-maps|harmony[^=]*|experimental-(?!loader)[^=]*))$/,
    dropped:
      /^(-[bcCwpjRO]|--(no-)?(bail|colors?|watch.*|parallel|jobs|reporter.*|forbid-(only|pending)|fail-zero|retries|inspect.*))$/,
    config: ['--config'],
  },
  node: {
    flags: NODE_FLAGS,
    dropped:
      /^--(test|watch.*|experimental-test-coverage|test-(reporter.*|concurrency|coverage.*|shard|update-snapshots|timeout|only)|inspect.*)$/,
    config: [],
  },
};

const JEST_LIST =
  /^--((select|ignore)Projects|projects|roots|reporters|setupFiles\w*|test(Match|Regex)|\w+IgnorePatterns|module(Directories|FileExtensions|Paths)|coverageReporters)$/;

const BORP_FLAGS = /^(-[CwoT]|--(coverage|check-coverage|watch|only|expose-gc|no-[^=]*))$/;

/** How a command runs the suite, less what featcarve decides itself. */
export function describeSuite(tree: Tree, { folder, variables }: ShellCommand, call: RunnerCall): Suite {
  const { runner, program } = call;
  const words = runner === 'jest' ? withListsSpelt(call.args) : call.args;
  const nodeArgs = [...optionsIn(variables.NODE_OPTIONS), ...call.nodeArgs];
  const common = { runner, cwd: folder, node_args: nodeArgs };
  if (program === 'borp')
    return { ...common, args: [], paths: borpPaths(tree, folder, words.filter(isKnown)) };

  const { flags, dropped, config } = RULES[runner];
  const { options, positionals } = readArguments(words, flags);
  // Only now, so that an option whose value is unknown does not take the next word.
  const line = {
    options: options.filter((pair) => pair.every((word = '') => isKnown(word))),
    positionals: positionals.filter(isKnown),
  };
  const kept = spell(line, words, (name) => !dropped.test(name) && !config.includes(name));
  const hasVerb = runner === 'vitest' && /^(run|watch|dev)$/.test(line.positionals[0] ?? '');
  const paths = line.positionals.slice(hasVerb ? 1 : 0);
  if (runner === 'node') return { ...common, args: [], paths, node_args: [...nodeArgs, ...kept] };
  const args = program === 'ts-mocha' ? ['--require', 'ts-node/register/transpile-only', ...kept] : kept;
  const file = valuesOf(line, ...config).at(-1);
  return { ...common, args, paths, ...(file !== undefined && { config_file: file }) };
}

/** As they were typed, since an unknown flag may have been read with the next word for its value. */
function spell(
  { options }: ParsedArguments,
  typed: readonly string[],
  isKept: (name: string) => boolean,
): string[] {
  return options
    .filter(([name]) => isKept(name))
    .flatMap(([name, value]) => {
      if (value === undefined) return name;
      return typed.includes(`${name}=${value}`) ? `${name}=${value}` : [name, value];
    });
}

function optionsIn(text = ''): string[] {
  try {
    return split(text).filter(isKnown);
  } catch {
    return [];
  }
}

/** Jest gives these options all the words that follow. With one each, they cannot take ours. */
function withListsSpelt(words: readonly string[]): string[] {
  let list: string | undefined;
  return words.flatMap((word) => {
    if (!word.startsWith('-')) return list ? `${list}=${word}` : word;
    list = JEST_LIST.test(word) ? word : undefined;
    return list ? [] : word;
  });
}

function borpPaths(tree: Tree, folder: string, words: readonly string[]): string[] {
  const line = readArguments(words, BORP_FLAGS);
  const listed = ['.borp.yaml', '.borp.yml'].flatMap((name) =>
    stringsAt(readYaml(tree, joinPath(folder, name)), 'files'),
  );
  const choices = [line.positionals, valuesOf(line, '-p', '--pattern'), listed];
  return choices.find((paths) => paths.length > 0) ?? ['**/*.test.{js,mjs,cjs}'];
}
