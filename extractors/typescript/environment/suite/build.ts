// The build runs before every test run, so each step that the tests can do without is left out.

import { posix } from 'node:path';
import picomatch from 'picomatch';
import semver from 'semver';
import { quote } from 'shlex';
import { unique } from '../../../../base/collections.js';
import type { Tree } from '../../../../tree/tree.js';
import { CHECKOUT, isKnown } from '../../../shared/ci/job.js';
import { pathFrom, type ShellCommand } from '../../../shared/ci/shell.js';
import { filesIn, isWithin, readText, withParents } from '../../../shared/config/files.js';
import { stringAt } from '../../../shared/config/values.js';
import type { OwnPackage } from '../../settings/schema.js';
import { dependenciesOf, readManifest } from '../project/manifest.js';
import { followScript } from '../scripts/follow-script.js';
import { otherRunner, programOf, readRunnerCall } from '../scripts/runners.js';
import { type BuiltFiles, findBuiltFiles, ownersOf } from './built-files.js';
import type { FoundSuite } from './find.js';

/** These check, report, minify or install. */
const NO_BUILD =
  /^(eslint|tslint|jshint|jscs|oxlint|oxfmt|biome|prettier|dprint|xo|(semi|ts-)?standard|snazzy|stylelint|markdownlint.*|remark|cspell|knip|.*-lint|lint.*|tsd|tstyche|dtslint|attw|publint|flow|vue-tsc|svelte-check|size-limit|bundlesize|api-extractor|dts-bundle-generator|typedoc|jsdoc|automd|uglifyjs|terser|husky|playwright|puppeteer|wait-on|sleep|codecov|coveralls|nyc|c8|npm|pnpm|yarn|bun|turbo|nx|lerna|docker.*|git|echo|date|true|exit|set|test|\[)$/;
const EXPANDS_NOTHING = /^(rm|cp|mv|cat|chmod|tsc)$/;
const COMPILER =
  /^(tsc|tsgo|tsup|tsdown|unbuild|rollup|rolldown|webpack|vite|esbuild|babel|swc|microbundle|pkgroll)$/;
const CLEANER = /^(rm|rimraf|del|mkdirp?)$/;
const LOCK_FILE = /^(package-lock\.json|pnpm-lock\.yaml|yarn\.lock)$/;
/** As npm, pnpm and Yarn write it. */
const LOCKED_TYPESCRIPT =
  /"node_modules\/typescript": \{\s*"version": "([^"]+)"|^ {2}\/?typescript@(\d[^:]*):|^"?typescript@.*\s+version:? "?([^"\s]+)/gm;
const OUTPUT_OPTION = /^(--(?:outDir|outdir|out-dir|outfile|outFile|out-file))(?:=(.*))?$/;

/** The commands to run in the suite's folder before its tests. */
export function findBuild(tree: Tree, found: FoundSuite, packages: readonly OwnPackage[]): string[] {
  const built = findBuiltFiles(tree, found, packages);
  const scripted = found.before.filter((command) => isBuildStep(tree, command));
  const onlyCompiles = scripted.every(({ words }) =>
    [COMPILER, CLEANER].some((each) => each.test(programOf(words[0] ?? ''))),
  );
  if (onlyCompiles && built.readsOnlySource && !namesOnlyMissing(tree, found)) return [];
  const folders = built.areNeeded ? inBuildOrder(tree, ownersOf(tree, built), packages) : [];
  const making = scripted.filter(({ words }) => !CLEANER.test(programOf(words[0] ?? '')));
  const added = folders
    .filter((folder) => !making.some((step) => step.folder === folder || step.folder === '.'))
    .flatMap((folder) => buildScript(tree, folder));
  const steps = neededSteps(making.length > 0 ? [...added, ...scripted] : [...scripted, ...added], built);
  const spell = (commands: readonly ShellCommand[]): string[] =>
    unique(commands.map((step) => shellLine(withoutTypeCheck(tree, step), found.suite.cwd)));
  if (steps.length > 0 || !(built.areNeeded || namesOnlyMissing(tree, found))) return spell(steps);
  // The root of a workspace may build all of its packages.
  const ofRoot = built.areNeeded && !folders.includes(found.folder) ? buildScript(tree, found.folder) : [];
  return ofRoot.length > 0 ? spell(ofRoot) : wholeBuild(tree, found);
}

/** Whether the tests themselves are built. Only these runners take paths, and not filters. */
function namesOnlyMissing(tree: Tree, { suite: { runner, cwd, paths } }: FoundSuite): boolean {
  const isMissing = (path: string): boolean => {
    const folder = pathFrom(cwd, picomatch.scan(path).base);
    return ![...tree.keys()].some((file) => folder === '.' || file.startsWith(folder));
  };
  return (runner === 'node' || runner === 'mocha') && paths.length > 0 && paths.every(isMissing);
}

/** For a build whose steps cannot be told, as when a shell script computes them. */
function wholeBuild(tree: Tree, { folder }: FoundSuite): string[] {
  return stringAt(readManifest(tree, folder), 'scripts', 'build') === undefined ? [] : ['npm run build'];
}

function buildScript(tree: Tree, folder: string): ShellCommand[] {
  const scripts = ['build', 'compile', 'prepare', 'prepack'].map((name) =>
    followScript(tree, folder, `npm run ${name}`).filter((command) => isBuildStep(tree, command)),
  );
  return scripts.find((steps) => steps.length > 0) ?? [];
}

/** The packages, each after those of the repository that it depends on. */
function inBuildOrder(tree: Tree, folders: readonly string[], packages: readonly OwnPackage[]): string[] {
  const [seen, order] = [new Set<string>(), [] as string[]];
  function visit(folder: string): void {
    if (seen.has(folder)) return;
    seen.add(folder);
    const needs = readManifest(tree, folder)?.dependencies ?? {};
    for (const each of packages) if (Object.hasOwn(needs, each.name)) visit(each.folder);
    order.push(folder);
  }
  for (const folder of folders) visit(folder);
  return order;
}

function isBuildStep(tree: Tree, command: ShellCommand): boolean {
  const { words, folder, input, output, isConditional, isConcurrent } = command;
  if (isConditional || isConcurrent) return false;
  const program = programOf(words[0] ?? '');
  if (![...words, folder, output?.path ?? ''].every(isKnown) || input !== undefined) return false;
  if (program === 'echo') return output !== undefined;
  if (words.includes('--check') || (program === 'node' && /lint[\w-]*(\.\w+)?$/.test(words[1] ?? '')))
    return false;
  if (program === 'tsc' || program === 'tsgo') return emitsCode(tree, command);
  return !NO_BUILD.test(program) && !readRunnerCall(words) && !otherRunner(words);
}

function emitsCode(tree: Tree, { words, folder }: ShellCommand): boolean {
  const named = words[words.findIndex((word) => /^(-p|--project)$/.test(word)) + 1];
  const path = pathFrom(folder, named === words[0] ? '.' : (named ?? '.'));
  const config = readText(tree, path) ?? readText(tree, pathFrom(path, 'tsconfig.json')) ?? '';
  const typed = / --(noEmit|emitDeclarationOnly)\b( false)?/.exec(words.join(' '));
  return typed ? typed[2] !== undefined : !/^\s*"(noEmit|emitDeclarationOnly)"\s*:\s*true/m.test(config);
}

/** Where steps that name their output make all that the tests import, only they and those that touch it are kept. */
function neededSteps(steps: readonly ShellCommand[], { paths }: BuiltFiles): readonly ShellCommand[] {
  const overlaps = (a: string, b: string): boolean => isWithin(a, b) || isWithin(b, a);
  const makes = (step: ShellCommand, path: string): boolean =>
    outputsOf(step).some((each) => overlaps(each, path));
  if (paths.length === 0 || !paths.every((path) => steps.some((step) => makes(step, path)))) return steps;
  const last = steps.findLastIndex((step) => paths.some((path) => makes(step, path)));
  return steps.filter((step, index) => {
    if (outputsOf(step).length > 0) return paths.some((path) => makes(step, path));
    const text = [...step.words, step.output?.path].join(' ');
    return index < last || paths.some((path) => text.includes(posix.basename(path)));
  });
}

function outputsOf({ words, folder }: ShellCommand): string[] {
  return words.flatMap((word, index) => {
    const [, name, joined] = OUTPUT_OPTION.exec(word) ?? [];
    const isBabel = word === '-d' && words[0] === 'babel';
    const path = name || isBabel ? (joined ?? words[index + 1]) : undefined;
    return path === undefined ? [] : pathFrom(folder, path);
  });
}

/** A cut leaves type errors behind, and checking types takes most of the compiler's time. */
function withoutTypeCheck(tree: Tree, step: ShellCommand): ShellCommand {
  if (programOf(step.words[0] ?? '') !== 'tsc') return step;
  const lowest = oldestTypeScript(tree, step.folder);
  const isProjectBuild = /^(-b|--build)$/.test(step.words[1] ?? '');
  const older = isProjectBuild ? [] : ['--noEmitOnError', 'false'];
  return {
    ...step,
    words: [...step.words, ...(lowest && semver.gte(lowest, '5.6.0') ? ['--noCheck'] : older)],
  };
}

/** The oldest version that the folder may get, by its range and its lock file. */
function oldestTypeScript(tree: Tree, folder: string): string | undefined {
  const folders = withParents(folder);
  const range = semver.validRange(
    folders.map((each) => dependenciesOf(readManifest(tree, each)).get('typescript')).find(Boolean),
  );
  const locks = folders.flatMap((each) => filesIn(tree, each, LOCK_FILE)).map((path) => readText(tree, path));
  const locked = [...locks.join('\n').matchAll(LOCKED_TYPESCRIPT)]
    .flatMap(([, ...versions]) => semver.valid(versions.find(Boolean)) ?? [])
    .filter((version) => !range || semver.satisfies(version, range));
  return semver.sort(locked)[0] ?? (range ? semver.minVersion(range)?.version : undefined);
}

function shellLine({ words, folder, variables, output }: ShellCommand, cwd: string): string {
  const located = (word: string): string => word.replaceAll(CHECKOUT, posix.relative(folder, '.') || '.');
  // Most compilers expand their own patterns. These programs leave that to the shell.
  const spell = (word: string): string =>
    EXPANDS_NOTHING.test(words[0] ?? '') && /^[\w./*-]+$/.test(word) ? word : quote(located(word));
  const assigned = Object.entries(variables)
    .filter(([name, value]) => /^[A-Za-z_]\w*$/.test(name) && name !== 'NODE_OPTIONS' && isKnown(value))
    .map(([name, value]) => `${name}=${quote(located(value))}`);
  const redirection = output ? [output.appends ? '>>' : '>', quote(located(output.path))] : [];
  const line = [...assigned, ...words.map(spell), ...redirection].join(' ');
  const way = posix.relative(cwd, folder);
  return way === '' ? line : `cd ${quote(`./${way}`)} && PATH="$PWD/node_modules/.bin:$PATH" ${line}`;
}
