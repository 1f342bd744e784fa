import { posix } from 'node:path';
import { groupBy } from '../../../base/collections.js';
import { parentFolders } from '../../../tree/disk.js';
import type { Tree } from '../../../tree/tree.js';
import type { Suite, TypeScriptSettings } from '../settings/schema.js';

export interface RunnerSettings {
  suite: Suite;
  build: readonly string[];
  /** A build or a set-up command may call a script of `package.json`. Nothing else does. */
  runsScripts: boolean;
}

/** In lower case. */
export const SETTINGS_FILE =
  /(^|\/)((vitest|vite|jest)[.-]([\w.-]+\.)?(config|workspace|projects|setup|preset)\.[^/]+|\.mocharc[^/]*|mocha\.opts)$/;

/** The options of the four runners that name code to run with the tests, each with its value. */
const CODE_OPTION =
  /\b(?:setupFiles\w*|global(?:Setup|Teardown)|(?:test)?[eE]nvironment|snapshot(?:Serializers|Resolver)|resolver|transform|runner|preset|require|import|loader|file|node-option)["']?\s*[:=]\s*(\[[^\]]*\]|\{[^}]*\}|.*(?:\n\s*-.*)*)/g;
const LOCAL_IMPORT = /(?:\bfrom|\bimport|\brequire\s*\(|--require|-r\b)\s*['"]?([\w./][^'"\s]*)/g;
/** A script of the repository may well call a package manager. */
const RUNS_SCRIPT =
  /\b(npm|npx|pnpm|yarn|run-[sp]|concurrently|wireit|make|(ba)?sh|node|tsx)\b|(^|[\s;&|])\.\/\S+\.sh\b/;
const BUILD_CODE = /(?:\b(?:node|tsx|ts-node|jiti|(?:ba)?sh)(?: -\S+)*|-c|--config) ([\w./@-]+)/g;
const MOCK = /mock|stub|fake/i;
const PATH = /[\w@./-]+/g;

export function runnerSettingsOf({ suite, build, setup }: TypeScriptSettings): RunnerSettings {
  return {
    suite,
    build,
    runsScripts: [...build, ...(setup ?? []).map((step) => JSON.stringify(step))].some((step) =>
      RUNS_SCRIPT.test(step),
    ),
  };
}

/** The path by which a module is imported: `a/b` for `a/b.ts` and `a/b/index.js`. */
export function stemOf(path: string): string {
  return path.replace(/(\/index)?\.([cm]?[jt]s|[jt]sx|json|node)$/, '');
}

/** The files that the runner's settings have it load, in lower case and as stems. Their names need not say so. */
export function findSetUpFiles(
  tree: Tree,
  tests: readonly string[],
  { suite, build }: RunnerSettings,
): Set<string> {
  const named = suite.config_file && posix.join(suite.cwd, suite.config_file);
  const options = [...suite.args, ...suite.node_args].join(' ');
  const found = [named ?? '', ...pathsIn(options, suite.cwd)];
  for (const step of build) {
    const folder = posix.join(suite.cwd, /^cd (\S+) &&/.exec(step)?.[1] ?? '.');
    for (const [, path = ''] of step.matchAll(BUILD_CODE)) found.push(posix.join(folder, path));
  }
  const files = groupBy(tree.keys(), stemOf);
  const filesAt = (path: string): string[] => files.get(stemOf(path).replace(/\/index$/, '')) ?? [];
  // An example's settings are not the suite's, and often import the source.
  const folders = new Set(['.', ...[`${suite.cwd}/.`, ...tests].flatMap(parentFolders)]);
  const isSettings = (path: string): boolean =>
    posix.basename(path) === 'package.json' || SETTINGS_FILE.test(path.toLowerCase());
  const settings = new Set(
    [...tree.keys()].filter(
      (path) => path === named || (isSettings(path) && folders.has(posix.dirname(path))),
    ),
  );

  for (const path of settings) {
    const whole = `${tree.get(path)?.bytes}`.replaceAll('\r\n', '\n');
    const text = posix.basename(path) === 'package.json' ? runnerKeysOf(whole) : whole;
    const pathsOf = (value = ''): string[] => [
      ...pathsIn(value, posix.dirname(path)),
      ...pathsIn(value, suite.cwd),
    ];
    const imported = [...text.matchAll(LOCAL_IMPORT)].flatMap(([, value]) => pathsOf(value));
    found.push(...imported, ...pathsOf(text).filter((each) => MOCK.test(each)));
    for (const [, value = ''] of text.matchAll(CODE_OPTION))
      found.push(...pathsOf(withConstants(value, text)));
    for (const file of imported.flatMap(filesAt))
      if (/config|shared|base|preset/i.test(posix.basename(file))) settings.add(file);
  }
  return new Set(found.flatMap(filesAt).map((path) => stemOf(path).toLowerCase()));
}

/** An option's value, with the values of the constants that it names. */
function withConstants(value: string, text: string): string {
  const words = new Set(value.match(/[\w$]+/g));
  const constants = [...text.matchAll(/\b(?:const|let|var) ([\w$]+) *= *(\[[^\]]*\]|.*)/g)];
  return [value, ...constants.flatMap(([, name = '', given]) => (words.has(name) ? given : []))].join(' ');
}

function pathsIn(text: string, folder: string): string[] {
  const words = text.replaceAll('<rootDir>', '.').match(PATH) ?? [];
  // A bare word is more often a value, such as `node`, than the folder of that name.
  return words.filter((word) => /[./]/.test(word)).map((word) => posix.join(folder, word));
}

/** Elsewhere in a manifest, `import` and `require` name the package's own source. */
function runnerKeysOf(manifest: string): string {
  try {
    const { jest, mocha } = JSON.parse(manifest);
    return JSON.stringify({ jest, mocha }, null, 1);
  } catch {
    return '';
  }
}
