import { posix } from 'node:path';
import { fingerprint } from '../../../base/fingerprint.js';
import type { Tree } from '../../../tree/tree.js';
import { isWithin } from '../../shared/config/files.js';
import { projectVariables } from '../../shared/runner/workspace.js';
import type { TypeScriptSettings } from '../settings/schema.js';

/**
 * For each step of the build, a key for all that it may read. That leaves out the files that declare tests, and for a
 * step of a sibling package, the package that imports it. A user's own commands may do anything, and get no keys.
 */
export function buildKeys(settings: TypeScriptSettings, tree: Tree, testFiles: readonly string[]): string[] {
  const { build, suite, overrides } = settings;
  if (overrides.build || overrides.setup) return [];
  const tests = new Set(testFiles);
  let key = fingerprint(projectVariables(settings));
  return build.map((step) => {
    const folder = posix.join(suite.cwd, /^cd (\.\/[\w@./-]+) &&/.exec(step)?.[1] ?? '.');
    const isSibling = !isWithin(folder, suite.cwd) && !isWithin(suite.cwd, folder);
    const inputs = [...tree].filter(
      ([path]) => !tests.has(path) && !(isSibling && isWithin(suite.cwd, path)),
    );
    key = fingerprint(key, step, new Map(inputs));
    return key;
  });
}
