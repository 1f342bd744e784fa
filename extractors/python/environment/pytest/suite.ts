import { posix } from 'node:path';
import picomatch from 'picomatch';
import { split } from 'shlex';
import { unique } from '../../../../base/collections.js';
import { FeatcarveError } from '../../../../base/errors.js';
import type { Tree } from '../../../../tree/tree.js';
import type { ProjectCi } from '../../../shared/ci/project-ci.js';
import { holdsPath, isWithin, joinPath, readText, withParents } from '../../../shared/config/files.js';
import type { PytestSettings } from '../../settings/schema.js';
import { modulesUnder, topName } from '../project/layout.js';
import type { PythonProject } from '../project/project.js';
import { ciOptions, ciPaths, pathRoots } from './ci-options.js';
import { findPytestConfig } from './config.js';
import { findDjango } from './django.js';
import { isKeptOption, isKeptSetting, optionWords, type PytestOption, parseCommandLine } from './options.js';
import { pluginsFor, pluginsUsedIn } from './plugins.js';
import { findTestFiles, noTests } from './test-files.js';

export interface PytestSuite {
  settings: PytestSettings;
  /** pytest's `pythonpath`, from the workspace's root. */
  importRoots: string[];
  /** The plugins that the project's settings and tests use. `declared` may hold an alternative to one. */
  plugins(declared: readonly string[]): string[];
  /** The Python files of the tests, with their helpers. */
  files: string[];
}

export function describeSuite(
  project: PythonProject,
  ci: ProjectCi,
  extraArgs: readonly string[] = [],
): PytestSuite {
  const { tree, folder } = project;
  const config = findPytestConfig(project);
  const { file, values } = config ?? { file: joinPath(folder, 'pytest.ini'), values: new Map() };
  const base = posix.dirname(file);
  const words = (key: string): string[] => splitSetting(values.get(key) ?? '', `"${key}" in ${file}`);

  const fromFolder = (word: string): string[] => expandPath(tree, joinPath(folder, word));
  const { options, positionals } = parseCommandLine(
    [...words('addopts'), ...ciOptions(project, ci).flatMap(optionWords), ...extraArgs],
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
  const inCi = findTestFiles(tree, given ? [] : unique(ciPaths(project, ci)), patterns);
  // CI's paths leave out what is not a test, but CI may run only a part. They count if they hold most tests.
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
  const django = findDjango(project, { test: ci.test, isConfigured, texts });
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
      ...pathRoots(project, ci),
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

/**
 * The project's folder, if the tests import from it as `python -m pytest` allows: `tests.helpers`, `src.app`.
 * pytest sees to that itself for tests that lie in a package.
 */
export function rootForTests(
  project: PythonProject,
  suite: PytestSuite,
  testImports: ReadonlySet<string>,
): string[] {
  const addsPackageRoots = !suite.settings.args.includes('--import-mode=importlib');
  const testPackages = modulesUnder(suite.files, project.folder)
    .map(topName)
    .filter((name) => addsPackageRoots && project.tree.has(joinPath(project.folder, name, '__init__.py')));
  const isImported = (name: string): boolean => testImports.has(name) && !testPackages.includes(name);
  return modulesUnder(project.files, project.folder).map(topName).some(isImported) ? [project.folder] : [];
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
  const matches = picomatch(pattern);
  return unique([...tree.keys()].flatMap(withParents))
    .filter((path) => path !== '.' && matches(path))
    .sort();
}

/** With `--pyargs`, a name may be a module's. */
function locateModule(tree: Tree, parent: string, name: string): string[] {
  const path = name.replaceAll('.', '/');
  return [name, path, `${path}.py`, `src/${path}`, `lib/${path}`]
    .flatMap((candidate) => expandPath(tree, joinPath(parent, candidate)))
    .slice(0, 1);
}

/** The project wrote its node ids from the folder of its settings; ours start at the workspace's root. */
function fromWorkspaceRoot(option: PytestOption, base: string): PytestOption {
  return option.name === '--deselect' && base !== '.'
    ? { ...option, value: `${base}/${option.value}` }
    : option;
}
