import { posix } from 'node:path';
import type { Tree } from '../../../tree/tree.js';
import type { Suite, TypeScriptSettings } from '../settings/schema.js';

export interface RunnerSettings {
  suite: Suite;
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
const PATH = /[\w@./-]+/g;

export function runnerSettingsOf({ suite, build, setup }: TypeScriptSettings): RunnerSettings {
  return { suite, runsScripts: build.length > 0 || (setup ?? []).length > 0 };
}

/** The path by which a module is imported: `a/b` for `a/b.ts` and `a/b/index.js`. */
export function stemOf(path: string): string {
  return path.replace(/(\/index)?\.([cm]?[jt]s|[jt]sx|json|node)$/, '');
}

/** The files that the runner's settings have it load, in lower case and as stems. Their names need not say so. */
export function findSetUpFiles(tree: Tree, { suite }: RunnerSettings): Set<string> {
  const named = suite.config_file && posix.join(suite.cwd, suite.config_file);
  const options = [...suite.args, ...suite.node_args].join(' ');
  const found = [named ?? '', ...pathsIn(options, suite.cwd)];
  for (const [path, { bytes }] of tree) {
    const isManifest = posix.basename(path) === 'package.json';
    if (!isManifest && path !== named && !SETTINGS_FILE.test(path.toLowerCase())) continue;
    const text = isManifest ? runnerKeysOf(bytes.toString()) : bytes.toString();
    for (const [, value = ''] of [...text.matchAll(CODE_OPTION), ...text.matchAll(LOCAL_IMPORT)])
      found.push(...pathsIn(value, posix.dirname(path)), ...pathsIn(value, suite.cwd));
  }
  const files = new Set([...tree.keys()].map(stemOf));
  return new Set(
    found
      .map(stemOf)
      .filter((stem) => files.has(stem))
      .map((stem) => stem.toLowerCase()),
  );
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
