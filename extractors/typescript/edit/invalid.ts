import type { Tree } from '../../../tree/tree.js';
import { readModule } from '../syntax/module.js';
import { isCode } from '../syntax/parse.js';

/** The changed files that no longer parse, each with the reason. Types are not checked. */
export function findInvalid(tree: Tree, changed: readonly string[]): Map<string, string> {
  const invalid = new Map<string, string>();
  for (const path of changed) {
    const file = tree.get(path);
    const module = file && isCode(path) ? readModule(path, file) : undefined;
    if (module && 'reason' in module) invalid.set(path, module.reason);
  }
  return invalid;
}
