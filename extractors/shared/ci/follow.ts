import { posix } from 'node:path';
import type { Tree } from '../../../tree/tree.js';
import { joinPath, readText } from '../config/files.js';
import { readArguments, valuesOf } from './arguments.js';
import { readDockerCommand } from './compose.js';
import type { CiConventions, CommandExpansion } from './conventions.js';
import type { CiContainer, CiJob, CiStep, Variables } from './job.js';
import { recipeOf } from './makefile.js';
import { pathFrom, readScript, type ShellCommand } from './shell.js';
import { variablesAt } from './yaml.js';

/** All that a job does, down to the programs that do the work. */
export interface JobActivity {
  commands: ShellCommand[];
  containers: CiContainer[];
}

/** Scripts may call one another in a circle, or many times over. */
const MAX_DEPTH = 8;
const MAX_COMMANDS = 2000;

const WRAPPER = /^(time|exec|travis_retry|xvfb-run|env)$/;
const WRAPPER_FLAGS = /^(-[amqv]|--(no-.*|quiet|verbose|auto-servernum))$/;
const MAKEFILES = {
  make: ['GNUmakefile', 'Makefile', 'makefile'],
  just: ['justfile', 'Justfile', '.justfile'],
};

/** Follows a job into the scripts and Makefiles that it calls. Nothing is run. */
export function follow(tree: Tree, job: CiJob, conventions: CiConventions): JobActivity {
  const activity: JobActivity = { commands: [], containers: [...job.containers] };
  let exported: Variables = {};
  let visited = 0;

  function enter(step: CiStep, depth: number, args?: readonly string[]): void {
    for (const command of readScript(step, args)) take(command, depth + 1);
  }

  function take(given: ShellCommand, depth: number): void {
    if (depth > MAX_DEPTH || ++visited > MAX_COMMANDS) return;
    const [path = '', ...args] = given.words;
    const typed = { ...given, variables: { ...given.variables, ...exported } };
    if (typed.output?.path === '$GITHUB_ENV') {
      exported = { ...exported, ...variablesAt(args) };
      return;
    }
    const named = { ...typed, words: [posix.basename(path), ...args] };
    const docker = readDockerCommand(tree, named);
    activity.containers.push(...docker.containers);
    const usual = expand(tree, path, named, docker.inner);
    const { command, inner, script } = conventions.expand(tree, typed, usual);
    if (command) activity.commands.push(command);
    if (script) enter({ ...typed, ...script }, depth, script.args);
    if (inner) take(inner, depth + 1);
  }

  for (const step of job.steps) enter(step, 0);
  return activity;
}

function expand(
  tree: Tree,
  path: string,
  command: ShellCommand,
  inDocker?: Partial<ShellCommand>,
): CommandExpansion {
  const script = scriptOf(tree, path, command);
  if (script) return { script };
  if (inDocker) return { inner: { ...command, ...inDocker } };
  return WRAPPER.test(command.words[0] ?? '') ? unwrap(command, WRAPPER_FLAGS) : { command };
}

/** For a wrapper that takes options, then variables, and then the command to run. */
export function unwrap(command: ShellCommand, flags: RegExp): CommandExpansion {
  const { positionals } = readArguments(command.words.slice(1), flags, true);
  const first = positionals.findIndex((word) => !/^\w+=/.test(word));
  const variables = { ...command.variables, ...variablesAt(positionals.slice(0, first)) };
  return first < 0 ? { command } : { inner: { ...command, words: positionals.slice(first), variables } };
}

/** The shell script that a command runs, where the repository has it. */
function scriptOf(tree: Tree, path: string, { words, folder }: ShellCommand): CommandExpansion['script'] {
  const [program = '', ...args] = words;
  if (program === 'make' || program === 'just') {
    const line = readArguments(args, /^(-[skBj]|--(silent|no-print-directory))$/);
    const home = pathFrom(folder, valuesOf(line, '-C', '--directory')[0] ?? '.');
    const text = MAKEFILES[program].map((name) => readText(tree, joinPath(home, name))).find(Boolean);
    return { script: recipeOf(text ?? '', line.positionals), folder: home };
  }
  const isShell = /^((ba)?sh|source|\.)$/.test(program);
  const line = readArguments(args, /^-[exul]+$/, true);
  const [inline] = isShell ? valuesOf(line, '-c') : [];
  if (inline !== undefined) return { script: inline };
  const [file = '', ...rest] = isShell ? line.positionals : [path, ...args];
  const script = isShell || file.includes('/') ? readText(tree, pathFrom(folder, file)) : undefined;
  return script !== undefined && (isShell || /^#!.*sh\b/.test(script)) ? { script, args: rest } : undefined;
}
