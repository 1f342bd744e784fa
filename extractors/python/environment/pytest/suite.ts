import { posix } from 'node:path';
import picomatch from 'picomatch';
import { split } from 'shlex';
import { unique } from '../../../../base/collections.js';
import { FeatcarveError } from '../../../../base/errors.js';
import type { Tree } from '../../../../tree/tree.js';
import type { PytestSettings } from '../../settings/schema.js';
import { type Instructions, readInstructions } from '../ci/instructions.js';
import { pathRoots } from '../ci/variables.js';
import { holdsPath, isWithin, joinPath, type PythonProject, readText } from '../project/project.js';
import { ciOptions, ciPaths } from './ci-options.js';
import { findPytestConfig } from './config.js';
import { findDjango } from './django.js';
import { isKeptOption, isKeptSetting, type Option, optionWords, parseCommandLine } from './options.js';
import { pluginsFor, pluginsUsedIn } from './plugins.js';
import { findTestFiles, noTests } from './test-files.js';

export interface Suite {
  settings: PytestSettings;
  /** pytest's `pythonpath`, from the workspace's root. */
  importRoots: string[];
  /** The plugins that the project's settings and tests use, beyond these packages of its own choice. */
  plugins(declared: readonly string[]): string[];
  /** The Python files of the tests, with their helpers. */
  files: string[];
}

export function describeSuite(
  project: PythonProject,
  extraArgs: readonly string[] = [],
  instructions: Instructions = readInstructions(project, []),
): Suite {
  const { tree, folder } = project;
  const config = findPytestConfig(project);
  const { file, values } = config ?? {
    file: joinPath(folder, 'pytest.ini'),
    values: new Map(),
  };
  const base = posix.dirname(file);
  const words = (key: string): string[] => splitSetting(values.get(key) ?? '', `"${key}" in ${file}`);

  const fromFolder = (word: string): string[] => expandPath(tree, joinPath(folder, word));
  const { options, positionals } = parseCommandLine(
    [...words('addopts'), ...ciOptions(project, instructions).flatMap(optionWords), ...extraArgs],
    (word) => fromFolder(word).length > 0,
  );
  const locate = (parent: string, word: string): string[] =>
    options.some(({ name }) => name === '--pyargs')
      ? locateModule(tree, parent, word)
      : expandPath(tree, joinPath(parent, word));
  const named = positionals.flatMap((word) => locate(folder, word));
  const configured = words('testpaths')
    .flatMap((word) => locate(base, word))
    .filter((path) => isWithin(folder, path));
  const patterns = values.has('python_files') ? words('python_files') : undefined;
  const given = [named, configured].find((found) => found.length > 0);
  const everything = findTestFiles(tree, unique(given ?? [folder]), patterns);
  const inCi = findTestFiles(tree, given ? [] : unique(ciPaths(project, instructions)), patterns);
  // CI knows what does not belong, but may also run only a part.
  const found = 2 * inCi.tests.length > everything.tests.length ? inCi : everything;
  if (found.tests.length === 0) throw noTests(project, found);

  const helpers = [...project.files, ...found.all].filter((path) =>
    /(^|\/)(tests?\/.*|conftest)\.py$/.test(path),
  );
  const files = unique([...found.tests, ...helpers]);
  const texts = files.map((path) => readText(tree, path) ?? '');
  const isConfigured =
    options.some(({ name }) => name === '--ds') ||
    [...values].flat().some((text) => /DJANGO_SETTINGS_MODULE/i.test(text));
  const django = findDjango(project, { test: instructions.test, isConfigured, texts });
  const ini = Object.fromEntries([...values].filter(([key]) => isKeptSetting(key)));
  if (django?.settings) ini.DJANGO_SETTINGS_MODULE = django.settings;
  if (found.patterns) ini.python_files = found.patterns;
  const required = words('required_plugins');
  return {
    settings: {
      cwd: folder,
      paths: found.paths,
      args: options.filter(isKeptOption).flatMap((option) => optionWords(fromWorkspaceRoot(option, base))),
      ini,
      ...(config && { config_file: file }),
      ...(django && { cheap_passwords: true }),
      ...(django?.command && { django_command: django.command }),
    },
    importRoots: unique([
      ...words('pythonpath').map((word) => joinPath(base, word)),
      ...pathRoots(project, instructions),
      ...(django?.roots ?? []),
    ]).filter((path) => holdsPath(tree, path)),
    plugins: (declared) => [
      ...pluginsFor(options, [...values.keys(), ...Object.keys(ini)]),
      ...required,
      ...pluginsUsedIn(texts, declared),
    ],
    files,
  };
}

/** Hypothesis would draw other examples in every run, and so reach other code and give other outcomes. */
export function withFixedSeed(settings: PytestSettings, packages: readonly string[]): PytestSettings {
  const isSettled = settings.args.some((word) => /^(--hypothesis-seed|no:hypothesis)/.test(word));
  if (isSettled || !packages.includes('hypothesis')) return settings;
  return { ...settings, args: [...settings.args, '--hypothesis-seed=0'] };
}

function splitSetting(value: string, where: string): string[] {
  try {
    return split(value.replace(/\r?\n/g, ' '));
  } catch {
    throw new FeatcarveError(`${where} has an unclosed quote. Fix it, or choose another ref.`);
  }
}

/** The files and folders that a path or glob names. */
function expandPath(tree: Tree, pattern: string): string[] {
  if (holdsPath(tree, pattern.replace(/::.*/s, ''))) return [pattern];
  const withParents = (path: string): string[] =>
    path === '.' ? [] : [path, ...withParents(posix.dirname(path))];
  const matches = picomatch(pattern);
  return [...new Set([...tree.keys()].flatMap(withParents))].filter((path) => matches(path)).sort();
}

/** With `--pyargs`, a name may be a module's. */
function locateModule(tree: Tree, parent: string, name: string): string[] {
  const path = name.replaceAll('.', '/');
  return [name, path, `${path}.py`, `src/${path}`, `lib/${path}`]
    .flatMap((candidate) => expandPath(tree, joinPath(parent, candidate)))
    .slice(0, 1);
}

/** The project wrote its node ids from the folder of its settings; ours start at the workspace's root. */
function fromWorkspaceRoot(option: Option, base: string): Option {
  return option.name === '--deselect' && base !== '.'
    ? { ...option, value: `${base}/${option.value}` }
    : option;
}
