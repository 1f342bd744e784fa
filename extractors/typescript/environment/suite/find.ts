import { quote, join as shellJoin } from 'shlex';
import { unique } from '../../../../base/collections.js';
import type { Tree } from '../../../../tree/tree.js';
import { ProjectError } from '../../../seam/cure.js';
import { readArguments } from '../../../shared/ci/arguments.js';
import { isKnown } from '../../../shared/ci/job.js';
import type { ShellCommand } from '../../../shared/ci/shell.js';
import { isWithin, joinPath, readText, withParents } from '../../../shared/config/files.js';
import { entriesAt } from '../../../shared/config/values.js';
import type { Suite, TypeScriptOverrides } from '../../settings/schema.js';
import { likelyTestFiles } from '../../settings/test-files.js';
import {
  dependenciesOf,
  MANIFEST,
  nearestPackage,
  packageFolders,
  readManifest,
} from '../project/manifest.js';
import { followScript } from '../scripts/follow-script.js';
import {
  isOtherRunnerPackage,
  NODE_FLAGS,
  otherRunner,
  RUNNER_TITLES,
  type RunnerCall,
  readRunnerCall,
} from '../scripts/runners.js';
import { mainCall } from './main-call.js';
import { describeSuite } from './options.js';

/** A package's tests, and how its scripts come to run them. */
export interface FoundSuite {
  /** The package's folder. */
  folder: string;
  suite: Suite;
  command: ShellCommand;
  /** The commands that its script runs first. */
  before: ShellCommand[];
}

const USUAL_SCRIPTS = ['test', 'test:unit', 'test-unit', 'unit', 'test:node', 'test:ci', 'test-ci'];
const OTHER_PURPOSE = /e2e|browser|bench|perf|watch|debug|update|types?\b|lint|dist|deno|bun|smoke|:ui/i;
const IMPORTS_NODE_TEST = /["']node:test["']/;

/** Reads the scripts of the repository's packages. In one with several suites, it takes the one with most files. */
export function findSuite(
  tree: Tree,
  overrides: TypeScriptOverrides,
  warn: (message: string) => void,
): FoundSuite {
  const start = joinPath(overrides.subdir ?? '.');
  const folders = candidateFolders(tree, start);
  if (overrides.test_command) return suiteOfOverride(tree, folders[0] ?? start, overrides.test_command);

  const scripted = (folder: string): FoundSuite | undefined =>
    firstOf(testScripts(tree, folder), (script) => suiteOfScript(tree, folder, script));
  const own = folders[0] === start ? scripted(start) : undefined;
  if (own) return own;
  const [largest, ...others] = folders
    .filter((folder) => folder !== start)
    .flatMap((folder) => scripted(folder) ?? []);
  // A package with tests of its own that cannot run is not replaced by an example beside them.
  const isOutweighed =
    largest && folders[0] === start && countOwnTests(tree, start) > countOwnTests(tree, largest.folder);
  if (largest && !isOutweighed) {
    if (others.length > 0)
      warn(
        `${others.length + 1} packages have a suite of their own, and only that of ${largest.folder} is used. For another, such as ${others[0]?.folder}, give it an entry with "subdir" in repos.yaml.`,
      );
    return largest;
  }
  const other = firstOf(folders, (folder) => findOtherRunner(tree, folder));
  const guessed = other ? undefined : firstOf(folders, (folder) => suiteOfDependencies(tree, folder));
  if (guessed) return guessed;
  throw new ProjectError(
    other
      ? `Its tests run with ${other}, which featcarve does not support.`
      : 'No script of its package.json starts a test runner.',
    {
      advice: `featcarve runs ${RUNNER_TITLES}. If one of them can run the tests, name it in "test_command" in repos.yaml.`,
    },
  );
}

/** `start` first, and then the packages below it that have tests, those with most first. */
function candidateFolders(tree: Tree, start: string): string[] {
  const below = packageFolders(tree)
    .filter((folder) => folder !== start && isWithin(start, folder))
    .map((folder) => ({ folder, tests: countOwnTests(tree, folder) }))
    .filter(({ folder, tests }) => tests > 0 && readManifest(tree, folder))
    .sort((a, b) => b.tests - a.tests)
    .map(({ folder }) => folder);
  const path = joinPath(start, MANIFEST);
  if (readManifest(tree, start)) return [start, ...below];
  if (tree.has(path))
    throw new ProjectError(`${path} is not valid JSON.`, { advice: 'Mend it, or use another commit.' });
  if (below.length > 0) return below;
  throw new ProjectError(`There is no ${path}.`, {
    advice: 'Give the folder of the package as "subdir" in repos.yaml.',
  });
}

const ownersOfTests = new WeakMap<Tree, (string | undefined)[]>();

function countOwnTests(tree: Tree, folder: string): number {
  const owners = ownersOfTests.get(tree) ?? likelyTestFiles(tree).map((path) => nearestPackage(tree, path));
  ownersOfTests.set(tree, owners);
  return owners.filter((owner) => owner === folder).length;
}

function testScripts(tree: Tree, folder: string): string[] {
  const names = entriesAt(readManifest(tree, folder), 'scripts').map(([name]) => name);
  const others = names.filter(
    (name) => /^(test|unit|spec|jest|mocha|vitest)/.test(name) && !OTHER_PURPOSE.test(name),
  );
  return unique([...USUAL_SCRIPTS.filter((name) => names.includes(name)), ...others]).map(
    (name) => `npm run ${quote(name)}`,
  );
}

function suiteOfScript(tree: Tree, folder: string, script: string): FoundSuite | undefined {
  const commands = followScript(tree, folder, script);
  const calls = commands.flatMap((command, index) => {
    const isInside = isKnown(command.folder) && nearestPackage(tree, command.folder) !== undefined;
    const call = isInside && (readRunnerCall(command.words) ?? plainNodeTest(tree, command));
    if (!call) return [];
    const home = nearestPackage(tree, command.folder) ?? folder;
    return {
      folder: home,
      suite: describeSuite(tree, command, call),
      command,
      before: commands.slice(0, index),
    };
  });
  return mainCall(tree, calls);
}

/** `node test.js`, where that file uses `node:test`. */
function plainNodeTest(tree: Tree, { words, folder }: ShellCommand): RunnerCall | undefined {
  const [program = '', ...args] = words;
  const [file = ''] = readArguments(args, NODE_FLAGS, true).positionals;
  const text = [file, `${file}.js`].map((path) => readText(tree, joinPath(folder, path))).find(Boolean);
  return IMPORTS_NODE_TEST.test(text ?? '') ? readRunnerCall([program, '--test', ...args]) : undefined;
}

function suiteOfOverride(tree: Tree, folder: string, words: string[]): FoundSuite {
  const found = suiteOfScript(tree, folder, shellJoin(['env', ...words]));
  if (found) return found;
  throw new ProjectError(`"${words.join(' ')}" starts no test runner that featcarve knows.`, {
    advice: `Correct "test_command". featcarve runs ${RUNNER_TITLES}.`,
  });
}

/** For a package whose script hides its runner, as behind a task runner, or that has no script. */
function suiteOfDependencies(tree: Tree, folder: string): FoundSuite | undefined {
  const files = likelyTestFiles(tree).filter((path) => isWithin(folder, path));
  if (files.length === 0) return undefined;
  const names = withParents(folder).flatMap((each) => [...dependenciesOf(readManifest(tree, each)).keys()]);
  const runner = ['vitest', 'jest', 'mocha'].find((name) => names.includes(name));
  const usesNode = files.some((path) => IMPORTS_NODE_TEST.test(readText(tree, path) ?? ''));
  const script = runner ?? (usesNode ? 'node --test' : undefined);
  return script === undefined ? undefined : suiteOfScript(tree, folder, script);
}

function findOtherRunner(tree: Tree, folder: string): string | undefined {
  const commands = testScripts(tree, folder).flatMap((script) => followScript(tree, folder, script));
  const names = [...dependenciesOf(readManifest(tree, folder)).keys()];
  const hasOurs = names.some((name) => /^(vitest|jest|mocha)$/.test(name));
  return (
    firstOf(commands, ({ words }) => otherRunner(words)) ??
    (hasOurs ? undefined : names.find(isOtherRunnerPackage))
  );
}

function firstOf<T, Found>(items: readonly T[], find: (item: T) => Found | undefined): Found | undefined {
  for (const item of items) {
    const found = find(item);
    if (found !== undefined) return found;
  }
  return undefined;
}
