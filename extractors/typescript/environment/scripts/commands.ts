// Sees through package managers and wrappers, down to the programs that do the work.

import { posix } from 'node:path';
import picomatch from 'picomatch';
import { quote, join as shellJoin } from 'shlex';
import type { Tree } from '../../../../tree/tree.js';
import { hasOption, readArguments, valuesOf } from '../../../shared/ci/arguments.js';
import type { CommandExpansion } from '../../../shared/ci/conventions.js';
import { unwrap } from '../../../shared/ci/follow.js';
import { pathFrom, type ShellCommand } from '../../../shared/ci/shell.js';
import { joinPath } from '../../../shared/config/files.js';
import { entriesAt, stringAt, stringsAt } from '../../../shared/config/values.js';
import { nearestPackage, readManifest } from '../project/manifest.js';
import { installRootOf, ownPackages, readYaml } from '../project/workspaces.js';

const MANAGER_FLAGS =
  /^(-[srqy]|--(silent|quiet|yes|no|if-present|recursive|workspaces|parallel|stream|offline|workspace-root|no-.*))$/;
/** What a package manager does itself, whatever scripts there are. */
const BUILT_IN =
  /^(i|ci|install|add|remove|audit|pack|publish|link|config|set|cache|dlx|dedupe|rebuild|version|workspaces)$/;
/** Whatever tools these scripts use, no test needs them. */
const BESIDE_THE_TESTS = /^((test|build|check)[:-])?(lint|format|fmt|type-?check|types|docs?|man|size)(:|$)/;
const FOR_EVERY_PACKAGE = ['-r', '--recursive', '--workspaces'];

/** Each takes options, and then the command to run. The pattern matches its options that have no value. */
const WRAPPERS: Readonly<Record<string, RegExp>> = {
  'cross-env': /^$/,
  'cross-env-shell': /^$/,
  corepack: /^$/,
  npx: /^(-[yq]|--(yes|no|no-install|quiet|offline))$/,
  dotenv: /^(-o|--(override|debug))$/,
  'env-cmd': /^--(silent|verbose|no-override|fallback)$/,
  c8: /^(-a|--(100|all|check-coverage|clean|per-file|skip-full|exclude-after-remap|experimental-monocart|no-.*))$/,
  nyc: /^(-[as]|--(all|silent|check-coverage|cache|clean|per-file|skip-full|source-map|instrument|no-.*))$/,
};

export function expandCommand(tree: Tree, command: ShellCommand, usual: CommandExpansion): CommandExpansion {
  if (!usual.command) return usual;
  const program = posix.basename(command.words[0] ?? '');
  const args = command.words.slice(1);
  const flags = Object.hasOwn(WRAPPERS, program) ? WRAPPERS[program] : undefined;
  if (flags) return unwrap(program === 'nyc' ? withNycModules(tree, command) : command, flags);
  if (/^(npm|pnpm|yarn|bun)$/.test(program)) return expandManager(tree, command, program);
  if (program === 'node' && args[0] === '--run')
    return runScripts(tree, command, args.slice(1, 2)) ?? { command };
  if (/^(run-[sp]|npm-run-all2?)$/.test(program)) return runMatching(tree, command, args);
  if (program === 'concurrently') {
    const line = readArguments(args, /^(-[krg]|--(kill-others.*|raw|group))$/);
    // One that has to be killed is a server.
    const ending = hasOption(line, '-k', '--kill-others') ? '&' : '';
    const lines = line.positionals.map((each) => `(${each.replace(/^(\w+):/, 'run-s ')}\n)${ending}`);
    return { script: { script: lines.join('\n') } };
  }
  const project = program === 'ts-mocha' ? args.findIndex((word) => /^(-p|--project)$/.test(word)) : -1;
  if (project >= 0) {
    const variables = { ...command.variables, TS_NODE_PROJECT: args[project + 1] ?? '' };
    return { command: { ...command, variables, words: command.words.toSpliced(project + 1, 2) } };
  }
  if (program === 'istanbul' && args[0] === 'cover') {
    const { positionals } = readArguments(args.slice(1), /^--(no-.*|include-all-sources)$/);
    return { inner: { ...command, words: positionals } };
  }
  if (program === 'glob') {
    const line = readArguments(args, /^-[aA]$/);
    const [run] = valuesOf(line, '-c', '--cmd');
    if (run) return { script: { script: `${run} ${shellJoin(line.positionals)}` } };
  }
  // With its path, since it may be a script of the repository.
  return { command };
}

function expandManager(tree: Tree, given: ShellCommand, manager: string): CommandExpansion {
  const line = readArguments(given.words.slice(1), MANAGER_FLAGS, true);
  let words = line.positionals;
  let [member] = valuesOf(line, '--filter', '-F', '--workspace', '-w');
  if (manager === 'yarn' && words[0] === 'workspace') [member, words] = [words[1], words.slice(2)];
  const [verb = 'install', ...rest] = words;
  const isOwnTest = manager === 'bun' && verb === 'test';
  if (BUILT_IN.test(verb) || isOwnTest || hasOption(line, ...FOR_EVERY_PACKAGE)) return { command: given };

  const isRun = /^(run|run-script|exec)$/.test(verb);
  const after = isRun ? readArguments(rest, MANAGER_FLAGS, true) : { options: [], positionals: words };
  const [name = '', ...typed] = after.positionals;
  // npm takes every option before `--` for its own.
  const own = readArguments(manager === 'npm' && verb !== 'exec' ? typed : [], MANAGER_FLAGS);
  if ([after, own].some((each) => hasOption(each, ...FOR_EVERY_PACKAGE))) return { command: given };
  member ??= valuesOf(own, '--workspace', '-w')[0];
  const args =
    manager === 'npm' && verb !== 'exec' ? own.positionals : typed.slice(typed[0] === '--' ? 1 : 0);

  const [named = '.'] = valuesOf(line, '--prefix', '--cwd', '--dir', '-C');
  const start = pathFrom(given.folder, named);
  const folder = member === undefined ? start : folderOfMember(tree, start, member);
  if (folder === undefined) return { command: given };
  const command = { ...given, folder };
  const script =
    verb === 'exec' ? undefined : runScripts(tree, command, [name === 't' ? 'test' : name], args);
  const runsPrograms = manager !== 'npm' || verb === 'exec';
  return script ?? (runsPrograms ? { inner: { ...command, words: [name, ...args] } } : { command });
}

function folderOfMember(tree: Tree, start: string, member: string): string | undefined {
  const home = nearestPackage(tree, start);
  const packages = home === undefined ? [] : ownPackages(tree, installRootOf(tree, home));
  return packages.find(({ name, folder }) => name === member || folder === joinPath(start, member))?.folder;
}

/** Scripts of the nearest package, each after its `pre` script. None if it lacks them all. */
function runScripts(
  tree: Tree,
  command: ShellCommand,
  names: readonly string[],
  args: readonly string[] = [],
): CommandExpansion | undefined {
  const folder = nearestPackage(tree, command.folder);
  const manifest = folder === undefined ? undefined : readManifest(tree, folder);
  const lines = names.flatMap((name) => {
    const [before, script] = [`pre${name}`, name].map((each) => stringAt(manifest, 'scripts', each));
    if (script !== undefined && BESIDE_THE_TESTS.test(name)) return 'true';
    return script === undefined ? [] : [before || [], `${script} ${shellJoin([...args])}`].flat();
  });
  // Each in a subshell, so that its `cd` ends with it.
  return lines.length > 0
    ? { script: { script: lines.map((line) => `(${line}\n)`).join('\n'), folder } }
    : undefined;
}

/** `run-s lint test:*`, whose patterns take `:` for the separator. */
function runMatching(tree: Tree, command: ShellCommand, args: readonly string[]): CommandExpansion {
  const manifest = readManifest(tree, nearestPackage(tree, command.folder) ?? '.');
  const known = entriesAt(manifest, 'scripts').map(([name]) => name);
  const asPath = (name: string): string => name.replaceAll(':', '/');
  const names = args
    .filter((word) => /^\w/.test(word))
    .flatMap((word) =>
      known.filter((name) => picomatch.isMatch(asPath(name), asPath(word.replace(/ .*/, '')))),
    );
  return runScripts(tree, command, names) ?? { command };
}

/** nyc loads modules before the command, and a project may count on it for its compiler. */
function withNycModules(tree: Tree, command: ShellCommand): ShellCommand {
  const { folder, words, variables } = command;
  const files = ['.nycrc', '.nycrc.json', '.nycrc.yml', '.nycrc.yaml'];
  const modules = [
    ...valuesOf(readArguments(words.slice(1), WRAPPERS.nyc ?? /^$/, true), '--require', '-i'),
    ...stringsAt(readManifest(tree, folder), 'nyc', 'require'),
    ...files.flatMap((name) => stringsAt(readYaml(tree, joinPath(folder, name)), 'require')),
  ];
  if (modules.length === 0) return command;
  const options = [variables.NODE_OPTIONS ?? [], ...modules.map((name) => `--require ${quote(name)}`)].flat();
  return { ...command, variables: { ...variables, NODE_OPTIONS: options.join(' ') } };
}
