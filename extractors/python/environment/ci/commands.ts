import { posix } from 'node:path';
import type { Tree } from '../../../../tree/tree.js';
import { hasOption, readArguments, valuesOf } from '../../../shared/ci/arguments.js';
import type { CommandExpansion } from '../../../shared/ci/conventions.js';
import { readEnvFile } from '../../../shared/ci/env-files.js';
import { unwrap } from '../../../shared/ci/follow.js';
import { CHECKOUT } from '../../../shared/ci/job.js';
import { pathFrom, type ShellCommand } from '../../../shared/ci/shell.js';
import { variablesAt } from '../../../shared/ci/yaml.js';
import { readTox } from '../project/tox.js';

const RUN_FLAGS =
  /^(-[amqv]|--(no-.*|all-.*|frozen|locked|isolated|active|exact|dev|offline|quiet|verbose|module))$/;
const COVERAGE_FLAGS = /^(-[apmL]|--(append|branch|parallel-mode|pylib|timid|module))$/;
const PYTHON_FLAGS = /^-[bBdEiIOqsSuvm]+$/;

/** Sees through tox, and through wrappers such as `uv run` and `python -m`. */
export function expandCommand(tree: Tree, typed: ShellCommand, usual: CommandExpansion): CommandExpansion {
  const [path = '', ...args] = typed.words;
  const program = posix.basename(path).replace(/^(python|pip)[\d.]+$/, '$1');
  if (path.endsWith('.py')) return { command: { ...typed, words: ['python', path, ...args] } };
  if (program === 'tox') return { script: toxScript(tree, typed) };
  if (!usual.command) return usual;

  const command = { ...typed, words: [program, ...args] };
  if (program === 'uvx') return unwrap(command, RUN_FLAGS);
  const inner = /^(uv|poetry|pdm|pipenv|rye|pipx|hatch)$/.test(program)
    ? runByManager(tree, command)
    : runByPython(command);
  // `uv run` also installs, so it is recorded too.
  return inner && program !== 'uv' ? { inner } : { command, inner };
}

function runByManager(tree: Tree, command: ShellCommand): ShellCommand | undefined {
  const outer = readArguments(command.words.slice(1), RUN_FLAGS, true);
  if (outer.positionals[0] !== 'run') return undefined;
  const line = readArguments(outer.positionals.slice(1), RUN_FLAGS, true);
  const [directory = '.'] = [outer, line].flatMap((part) => valuesOf(part, '--directory', '-C'));
  const folder = pathFrom(command.folder, directory);
  const files = valuesOf(line, '--env-file').map((file) => readEnvFile(tree, pathFrom(folder, file)));
  return {
    ...command,
    words: line.positionals,
    folder,
    variables: Object.assign({}, ...files, command.variables),
  };
}

function runByPython(command: ShellCommand): ShellCommand | undefined {
  const [program, ...args] = command.words;
  const isCoverage = program === 'coverage' && args[0] === 'run';
  if (program !== 'python' && !isCoverage) return undefined;
  const line = isCoverage
    ? readArguments(args.slice(1), COVERAGE_FLAGS, true)
    : readArguments(args, PYTHON_FLAGS, true);
  return line.positionals.length > 0 && !hasOption(line, '-c')
    ? { ...command, words: line.positionals }
    : undefined;
}

function toxScript(tree: Tree, { folder, variables }: ShellCommand): CommandExpansion['script'] {
  const setting = readTox(tree, folder);
  const pairs = setting('setenv').map((pair) => pair.replace(/\s*=\s*/, '='));
  const lines = [
    ...setting('changedir').map((to) => `cd ${to}`),
    ...setting('commands_pre'),
    ...setting('commands'),
  ];
  const located = (text: string): string =>
    text.replace(/\{(toxinidir|tox_root)\}/g, `${CHECKOUT}/${folder}`);
  return {
    script: located(lines.join('\n')),
    variables: { ...variables, ...variablesAt(pairs.map(located)) },
  };
}

export function isPytest({ words: [program] }: ShellCommand): boolean {
  return program === 'pytest' || program === 'py.test';
}

export function isTestCommand(command: ShellCommand): boolean {
  const [program = '', first = '', second] = command.words;
  if (isPytest(command)) return !command.words.some((word) => /^--(version|co|collect-only)$/.test(word));
  if (program === 'python')
    return second === 'test' || /^(run_?tests?|tests?|test_\w+)\.py$/.test(posix.basename(first));
  if (/^(django(-admin)?|hatch)$/.test(program)) return first === 'test';
  return /^(unittest|nose2|nosetests|green|trial|\w+\.tests?)$/.test(program);
}
