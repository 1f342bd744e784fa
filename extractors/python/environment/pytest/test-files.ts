import { posix } from 'node:path';
import picomatch from 'picomatch';
import { quote } from 'shlex';
import { unique } from '../../../../base/collections.js';
import type { Tree } from '../../../../tree/tree.js';
import { ProjectError } from '../../../seam/cure.js';
import { isWithin, readText } from '../../../shared/config/files.js';
import type { PythonProject } from '../project/project.js';

export interface TestFiles {
  /** Where they were looked for. */
  paths: string[];
  /** Every Python file there. */
  all: string[];
  tests: string[];
  /** The `python_files` setting that finds them, where the project's own does not. */
  patterns: string | undefined;
}

const USUAL = ['test_*.py', '*_test.py'];
const CASE = /^class \w+\([^)]*Test(Case)?\w*[^)]*\):/m;
const TEST_METHOD = /^[ \t]+(async )?def test\w*\(self\b/m;
const NOT_TESTS = /(^|\/)(docs?|examples?|samples?|\.[^/]+)\/|perf|bench/;

/** `own` is the project's `python_files` setting. Where it has one, no other files are looked for. */
export function findTestFiles(tree: Tree, paths: string[], own: readonly string[] | undefined): TestFiles {
  const targets = paths.map((path) => path.replace(/::.*/s, ''));
  const all = [...tree.keys()]
    .filter((path) => path.endsWith('.py') && targets.some((target) => isWithin(target, path)))
    .sort();
  const usual = all.filter((path) => matchesAny(own ?? USUAL, path) || targets.includes(path));
  if (own) return { paths, all, tests: usual, patterns: undefined };

  // Django starts every app with a `tests.py`, and unittest's own search takes any name that starts with "test".
  const wider = usual.length > 0 ? ['tests.py'] : ['test*.py', '*_tests.py'];
  const isDefined = (path: string): boolean =>
    /^(class \w+\(|(async )?def test|class Test)/m.test(readText(tree, path) ?? '');
  const named = all.filter((path) => !usual.includes(path) && matchesAny(wider, path) && isDefined(path));
  const others = [...named, ...unittestFiles(tree, all, [...usual, ...named])];
  // A bare name still matches after level 2 moves the file. With a slash, pytest matches the whole path.
  const isAlone = (name: string): boolean =>
    all.every((path) => posix.basename(path) !== name || others.includes(path));
  const exact = unique(
    others.map((path) => (isAlone(posix.basename(path)) ? posix.basename(path) : `*/${path}`)),
  ).map((pattern) => quote(pattern.replace(/(?!^)[*?]|\[/g, '[$&]')));
  const patterns = others.length > 0 ? [...USUAL, ...exact].join(' ') : undefined;
  return { paths, all, tests: [...usual, ...others].sort(), patterns };
}

export function noTests(project: PythonProject, { paths }: TestFiles): ProjectError {
  const problem = `No tests found: no file under ${paths.map((path) => `"${path}"`).join(', ')} is named as a test or has a unittest case.`;
  const elsewhere = project.files.filter(
    (path) => path.endsWith('.py') && /^\s*(async )?def test_/m.test(readText(project.tree, path) ?? ''),
  );
  if (elsewhere.length === 0)
    return new ProjectError(problem, { advice: 'featcarve needs tests to verify its tasks with.' });
  const pytest_args = elsewhere.slice(0, 20).map((path) => posix.relative(project.folder, path));
  return new ProjectError(problem, {
    advice: 'Other files have test functions.',
    overrides: { pytest_args },
  });
}

/**
 * The files that define unittest cases under names that pytest passes over. One that another file imports holds
 * base classes, which run there.
 */
function unittestFiles(tree: Tree, paths: readonly string[], known: readonly string[]): string[] {
  const textOf = (path: string): string => readText(tree, path) ?? '';
  const withCases = paths.filter((path) => {
    const text = known.includes(path) || NOT_TESTS.test(path) ? '' : textOf(path);
    return CASE.test(text) && TEST_METHOD.test(text);
  });
  if (withCases.length === 0) return [];
  const imports = [...known, ...withCases]
    .filter((path) => !/__(init|main)__\.py$/.test(path))
    .flatMap((path) => textOf(path).match(/^(from|import) .*/gm) ?? []);
  const imported = new Set(
    imports.flatMap((line) => /^from \S*?(\w+) import/.exec(line)?.[1] ?? line.match(/\w+/g) ?? []),
  );
  return withCases.filter((path) => !imported.has(posix.parse(path).name));
}

function matchesAny(patterns: readonly string[], path: string): boolean {
  return patterns.some(
    (pattern) => pattern !== '' && picomatch.isMatch(path, `**/${pattern}`, { bash: pattern.includes('/') }),
  );
}
