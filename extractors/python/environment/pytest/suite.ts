import { posix } from 'node:path';
import picomatch from 'picomatch';
import { split } from 'shlex';
import type { PytestSettings } from '../../../../dataset/repository.js';
import { FeatcarveError } from '../../../../errors.js';
import type { Tree } from '../../../../tree/tree.js';
import { holdsPath, isWithin, joinPath, type Project, readText } from '../project/project.js';
import { findPytestConfig } from './config.js';
import { isKeptOption, isKeptSetting, type Option, optionWords, parseCommandLine } from './options.js';
import { pluginsFor, pluginsUsedIn } from './plugins.js';

export interface Suite {
  settings: PytestSettings;
  /** pytest's `pythonpath`, from the workspace's root. */
  importRoots: string[];
  /** The plugins that the project's settings and tests use. */
  plugins: string[];
  /** The Python files of the tests, with their helpers. */
  files: string[];
}

export function describeSuite(project: Project, extraArgs: readonly string[] = []): Suite {
  const { tree, folder } = project;
  const { file, values } = findPytestConfig(project) ?? {
    file: joinPath(folder, 'pytest.ini'),
    values: new Map(),
  };
  const base = posix.dirname(file);
  const words = (key: string): string[] => splitSetting(values.get(key) ?? '', `"${key}" in ${file}`);

  const fromFolder = (word: string): string[] => expandPath(tree, joinPath(folder, word));
  const { options, positionals } = parseCommandLine(
    [...words('addopts'), ...extraArgs],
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
  const paths = [...new Set([named, configured].find((found) => found.length > 0) ?? [folder])];

  const ini = Object.fromEntries([...values].filter(([key]) => isKeptSetting(key)));
  const collected = [...tree.keys()]
    .filter(
      (path) => path.endsWith('.py') && paths.some((parent) => isWithin(parent.replace(/::.*/s, ''), path)),
    )
    .sort();
  const patterns = values.has('python_files') ? words('python_files') : ['test_*.py', '*_test.py'];
  let tests = collected.filter(
    (path) => matchesAny(patterns, path) || paths.some((given) => given.split('::')[0] === path),
  );
  if (tests.length === 0 && !values.has('python_files')) {
    // A suite written for unittest, which has wider customs for its files' names.
    const wider = ['test*.py', '*_tests.py'];
    tests = collected.filter((path) => matchesAny(wider, path));
    if (tests.length > 0) ini.python_files = wider.join(' ');
  }
  if (tests.length === 0) {
    throw new FeatcarveError(
      `No tests found: no file under ${paths.map((path) => `"${path}"`).join(', ')} matches ${patterns.join(' or ')}.\n` +
        'If they are elsewhere, set the "subdir" override, or name them in "pytest_args".',
    );
  }

  const args = options.filter(isKeptOption).flatMap((option) => optionWords(fromWorkspaceRoot(option, base)));
  const helpers = [...project.files, ...collected].filter((path) =>
    /(^|\/)(tests?\/.*|conftest)\.py$/.test(path),
  );
  const files = [...new Set([...tests, ...helpers])];
  return {
    settings: { cwd: folder, paths, args, ini },
    importRoots: words('pythonpath')
      .map((word) => joinPath(base, word))
      .filter((path) => holdsPath(tree, path)),
    plugins: [
      ...pluginsFor(options, values.keys()),
      ...words('required_plugins'),
      ...pluginsUsedIn(files.map((path) => readText(tree, path) ?? '')),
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

function matchesAny(patterns: readonly string[], path: string): boolean {
  return patterns.some(
    (pattern) => pattern !== '' && picomatch.isMatch(path, `**/${pattern}`, { bash: pattern.includes('/') }),
  );
}

/** The project wrote its node ids from the folder of its settings; ours start at the workspace's root. */
function fromWorkspaceRoot(option: Option, base: string): Option {
  return option.name === '--deselect' && base !== '.'
    ? { ...option, value: `${base}/${option.value}` }
    : option;
}
