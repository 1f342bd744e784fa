import { posix } from 'node:path';
import type { Tree } from '../../../../tree/tree.js';
import { joinPath, readText } from '../project/project.js';
import { readTox } from '../project/tox.js';
import { readArguments, valuesOf } from './arguments.js';
import { readDockerCommand } from './compose.js';
import { readEnvFile } from './env-files.js';
import { CHECKOUT, type CiJob, type Container, type Step, type Variables } from './job.js';
import { recipeOf } from './makefile.js';
import { readScript, type ShellCommand, within } from './shell.js';
import { variablesAt } from './yaml.js';

/** All that a job does, down to the programs that do the work. */
export interface Activity {
  commands: ShellCommand[];
  containers: Container[];
}

/** Scripts may call one another in a circle, or many times over. */
const MAX_DEPTH = 8;
const MAX_COMMANDS = 2000;

const RUN_FLAGS =
  /^(-[amqv]|--(no-.*|all-.*|frozen|locked|isolated|active|exact|dev|offline|quiet|verbose|module|auto-servernum))$/;
const COVERAGE_FLAGS = /^(-[apmL]|--(append|branch|parallel-mode|pylib|timid|module))$/;
const PYTHON_FLAGS = /^-[bBdEiIOqsSuvm]+$/;
const MAKEFILES = {
  make: ['GNUmakefile', 'Makefile', 'makefile'],
  just: ['justfile', 'Justfile', '.justfile'],
};

/** Follows a job into the shell scripts, Makefiles and tox settings that it calls. Nothing is run. */
export function follow(tree: Tree, job: CiJob): Activity {
  const activity: Activity = { commands: [], containers: [...job.containers] };
  let exported: Variables = {};
  let visited = 0;

  function enter(step: Step, depth: number, args?: readonly string[]): void {
    for (const command of readScript(step, args)) take(command, depth + 1);
  }

  function take(given: ShellCommand, depth: number): void {
    if (depth > MAX_DEPTH || ++visited > MAX_COMMANDS) return;
    const [path = '', ...args] = given.words;
    const program = posix.basename(path).replace(/^(python|pip)[\d.]+$/, '$1');
    const command = { ...given, words: [program, ...args], variables: { ...given.variables, ...exported } };
    if (command.output?.path === '$GITHUB_ENV') {
      exported = { ...exported, ...variablesAt(args) };
      return;
    }
    if (path.endsWith('.py'))
      return void activity.commands.push({ ...command, words: ['python', path, ...args] });

    const script = scriptOf(tree, path, command);
    const { containers, inner } = readDockerCommand(tree, command);
    const wrapped = inner ? { ...command, ...inner } : unwrap(tree, command);
    activity.containers.push(...containers);
    // `uv run` also installs.
    if (!script && (!wrapped || program === 'uv')) activity.commands.push(command);
    if (script) enter({ ...command, ...script }, depth, script.args);
    else if (wrapped) take(wrapped, depth + 1);
  }

  for (const step of job.steps) enter(step, 0);
  return activity;
}

/** The command that a wrapper such as `uv run` or `python -m` stands for. */
function unwrap(tree: Tree, command: ShellCommand): ShellCommand | undefined {
  const [program = '', ...args] = command.words;
  const as = (words: string[], more?: Partial<ShellCommand>): ShellCommand => ({
    ...command,
    words,
    ...more,
  });
  if (/^(time|exec|travis_retry|xvfb-run|uvx|env)$/.test(program)) {
    const { positionals } = readArguments(args, RUN_FLAGS, true);
    const first = positionals.findIndex((word) => !/^\w+=/.test(word));
    const variables = { ...command.variables, ...variablesAt(positionals.slice(0, first)) };
    return first < 0 ? undefined : as(positionals.slice(first), { variables });
  }
  if (/^(uv|poetry|pdm|pipenv|rye|pipx|hatch)$/.test(program)) {
    const outer = readArguments(args, RUN_FLAGS, true);
    if (outer.positionals[0] !== 'run') return undefined;
    const line = readArguments(outer.positionals.slice(1), RUN_FLAGS, true);
    const [directory = '.'] = [outer, line].flatMap((part) => valuesOf(part, '--directory', '-C'));
    const folder = within(command.folder, directory);
    const files = valuesOf(line, '--env-file').map((file) => readEnvFile(tree, within(folder, file)));
    return as(line.positionals, { folder, variables: Object.assign({}, ...files, command.variables) });
  }
  const isCoverage = program === 'coverage' && args[0] === 'run';
  if (program !== 'python' && !isCoverage) return undefined;
  const { options, positionals } = isCoverage
    ? readArguments(args.slice(1), COVERAGE_FLAGS, true)
    : readArguments(args, PYTHON_FLAGS, true);
  return positionals.length > 0 && !options.some(([name]) => name === '-c') ? as(positionals) : undefined;
}

type Script = Pick<Step, 'script'> & Partial<Step> & { args?: string[] };

/** The shell script that a command runs, where the repository has it. */
function scriptOf(tree: Tree, path: string, { words, folder, variables }: ShellCommand): Script | undefined {
  const [program = '', ...args] = words;
  if (program === 'make' || program === 'just') {
    const line = readArguments(args, /^(-[skBj]|--(silent|no-print-directory))$/);
    const home = within(folder, valuesOf(line, '-C', '--directory')[0] ?? '.');
    const text = MAKEFILES[program].map((name) => readText(tree, joinPath(home, name))).find(Boolean);
    return { script: recipeOf(text ?? '', line.positionals), folder: home };
  }
  if (program === 'tox') {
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
  const isShell = /^((ba)?sh|source|\.)$/.test(program);
  const line = readArguments(args, /^-[exul]+$/, true);
  const [inline] = isShell ? valuesOf(line, '-c') : [];
  if (inline !== undefined) return { script: inline };
  const [file = '', ...rest] = isShell ? line.positionals : [path, ...args];
  const script = isShell || file.includes('/') ? readText(tree, within(folder, file)) : undefined;
  return script !== undefined && (isShell || /^#!.*sh\b/.test(script)) ? { script, args: rest } : undefined;
}
