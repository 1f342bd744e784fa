// What the tests import that the repository does not hold, and that a build must therefore make.

import { posix } from 'node:path';
import { unique } from '../../../../base/collections.js';
import { parentFolders } from '../../../../tree/disk.js';
import type { Tree } from '../../../../tree/tree.js';
import { filesIn, isWithin, joinPath, readText, withParents } from '../../../shared/config/files.js';
import { isTable, stringAt, valueAt } from '../../../shared/config/values.js';
import type { OwnPackage } from '../../settings/schema.js';
import { isCodePath, likelyTestFiles } from '../../settings/test-files.js';
import { nearestPackage, readManifest } from '../project/manifest.js';
import type { FoundSuite } from './find.js';
import { mayRun } from './main-call.js';

export interface BuiltFiles {
  /** The outermost missing folders and files. */
  paths: string[];
  /** Whether the suite is of little use without them. */
  areNeeded: boolean;
  /** The tests import `src/`, and neither they nor the runner's settings name anything that a compiler may write. */
  readsOnlySource: boolean;
}

const IMPORT = /(?:\bfrom|\bimport\s*\(?|\brequire\s*\()\s*["']([^"'\n]+)["']/g;
const COMMENT = /^\s*(\/\/|\/?\*).*$/gm;
const TYPE_IMPORT = /\b(import|export)\s+type\b[^;'"]*["'][^"'\n]+["']/g;
const EXTENSIONS = [
  '',
  '.js',
  '.ts',
  '.tsx',
  '.jsx',
  '.mjs',
  '.cjs',
  '.mts',
  '.cts',
  '.json',
  '.d.ts',
  '.vue',
];
const RUNNER_CONFIG = /^(vite|vitest|jest)\.(config|workspace|shared)\.|^\.mocharc/;
const MAPS_ANY_NAME = /tsconfig-?paths|conditions\b/i;
const HAS_MAP = /\balias\b|moduleNameMapper/;
/** As in a map that is computed from the folder of the packages, or from the `paths` of a tsconfig.json. */
const COMPUTES_MAP =
  /readdir|glob(Sync)?\(|pathsToModuleNameMapper|\.map\(|\.reduce\(|alias\s*[,}]|alias:\s*\w/;
const MAY_NEED_OUTPUT =
  /["'`/](dist|build|lib|out|bin|esm?|cjs|umd)([_-]\w+)?["'`/]|child_process|execa|tinyexec|\bWorker\b/;

/** Follows the imports of each of the suite's files through the repository. */
export function findBuiltFiles(
  tree: Tree,
  { folder, suite }: FoundSuite,
  packages: readonly OwnPackage[],
): BuiltFiles {
  const folders = new Set([...tree.keys()].flatMap(parentFolders));
  const settings = runnerSettings(tree, folder);
  const byName = packages.filter(({ name }) => !mayMapToSource(settings, name));
  const fileAt = (path: string): string | undefined =>
    [path, path.replace(/\.[cm]?jsx?$/, ''), `${path}/index`]
      .flatMap((stem) => EXTENSIONS.map((extension) => joinPath(stem + extension)))
      .find((each) => tree.has(each));

  function targetOf(file: string, specifier: string): string | undefined {
    if (specifier.startsWith('.')) {
      const path = joinPath(posix.dirname(file), specifier.replace(/\?.*/, ''));
      return path.startsWith('..') ? undefined : (entryOf(tree, path, '.') ?? path);
    }
    const own = byName.find(({ name }) => isWithin(name, specifier));
    return own && entryOf(tree, own.folder, `.${specifier.slice(own.name.length)}`);
  }

  const targets = new Map<string, string[]>();
  function importsOf(file: string): string[] {
    const known = targets.get(file);
    if (known) return known;
    const text = isCodePath(file)
      ? (readText(tree, file) ?? '').replace(COMMENT, '').replace(TYPE_IMPORT, '')
      : '';
    const paths = [...text.matchAll(IMPORT)].flatMap(([, specifier = '']) => targetOf(file, specifier) ?? []);
    const found = paths.map((path) => fileAt(path) ?? path);
    targets.set(file, found);
    return found;
  }

  function missingFor(test: string): string[] {
    const reached = new Set([test]);
    for (const file of reached) if (tree.has(file)) for (const path of importsOf(file)) reached.add(path);
    const missing = [...reached].filter((path) => !tree.has(path) && path !== '.' && !folders.has(path));
    return missing.map((path) => parentFolders(path).find((each) => !folders.has(each)) ?? path);
  }

  const all = likelyTestFiles(tree).filter((path) => isWithin(folder, path));
  const named = all.filter((path) => mayRun(suite, path));
  const missing = (named.length > 0 ? named : all).map(missingFor);
  const lost = missing.filter((paths) => paths.length > 0).length;
  const reached = [...targets.keys()];
  const texts = [settings, ...suite.args, ...reached.map((path) => `/${path} ${readText(tree, path)}`)];
  return {
    paths: unique(missing.flat()).sort(),
    areNeeded: lost * 2 > missing.length,
    readsOnlySource:
      lost === 0 &&
      reached.every((path) => all.includes(path) || /(^|\/)src\/|\.json$/.test(path)) &&
      reached.some((path) => !all.includes(path)) &&
      !texts.some((text) => MAY_NEED_OUTPUT.test(text)),
  };
}

/** The packages that hold these paths. */
export function ownersOf(tree: Tree, { paths }: BuiltFiles): string[] {
  return unique(paths.flatMap((path) => nearestPackage(tree, posix.dirname(path)) ?? []));
}

/** The text of all the runner's settings for a folder. */
function runnerSettings(tree: Tree, folder: string): string {
  const texts = withParents(folder).flatMap((each) => [
    ...['jest', 'mocha'].map((key) => JSON.stringify(valueAt(readManifest(tree, each), key))),
    ...filesIn(tree, each, RUNNER_CONFIG).map((path) => readText(tree, path)),
  ]);
  return texts.join('\n');
}

/** Whether those may lead a package's name to its source, past its `exports`. */
function mayMapToSource(settings: string, name: string): boolean {
  const [scopeOrName = name] = name.split('/');
  const isMapped = HAS_MAP.test(settings) && (settings.includes(scopeOrName) || COMPUTES_MAP.test(settings));
  return isMapped || MAPS_ANY_NAME.test(settings);
}

/** The file that a package gives for a subpath such as `.` or `./utils`. */
function entryOf(tree: Tree, folder: string, subpath: string): string | undefined {
  const manifest = readManifest(tree, folder);
  if (!manifest) return undefined;
  const { exports } = manifest;
  const exported = firstTarget(valueAt(exports, subpath) ?? (subpath === '.' ? exports : undefined));
  const plain = subpath === '.' ? stringAt(manifest, 'main') : exports ? undefined : subpath;
  const entry = exported ?? plain;
  return entry === undefined ? undefined : joinPath(folder, entry);
}

function firstTarget(value: unknown): string | undefined {
  if (typeof value === 'string') return value;
  if (!isTable(value)) return undefined;
  return ['node', 'import', 'require', 'default'].map((key) => firstTarget(value[key])).find(Boolean);
}
