import { posix } from 'node:path';
import { closure } from '../../../../base/collections.js';
import type { Tree } from '../../../../tree/tree.js';
import { joinPath, readText } from '../../../shared/config/files.js';

const FROM_IMPORT = /^from[ \t]+(\.*)([\w.]*)[ \t]+import[ \t]+(\([^)]*|.*)/gm;
const PLAIN_IMPORT = /^import[ \t]+([\w.]+)/gm;

/**
 * The outside modules without which some of these files cannot be loaded: those that they import
 * unconditionally, themselves or through the project's own modules.
 */
export function neededImports(tree: Tree, files: readonly string[], roots: readonly string[]): Set<string> {
  return new Set([...neededNames(tree, files, roots)].map((name) => name.replace(/\..*/, '')));
}

/** The same in full, such as `babel.messages.frontend.compile_catalog`. */
export function neededNames(tree: Tree, files: readonly string[], roots: readonly string[]): Set<string> {
  const outside = new Set<string>();
  const filesOf = (bases: readonly string[], module: string): string[] =>
    module
      .split('.')
      .map((_, index, parts) => parts.slice(0, index + 1).join('/'))
      .flatMap((path) =>
        bases.flatMap((base) => [`${path}.py`, `${path}/__init__.py`].map((each) => joinPath(base, each))),
      )
      .filter((path) => tree.has(path));

  closure(files, (file) => {
    const text = readText(tree, file) ?? '';
    const imports = [
      ...[...text.matchAll(PLAIN_IMPORT)].map(([, module = '']) => ({ dots: 0, module })),
      ...[...text.matchAll(FROM_IMPORT)].flatMap(([, dots = '', module = '', names = '']) =>
        (names.match(/\w+|\*/g) ?? []).map((name) => ({
          dots: dots.length,
          module: module ? `${module}.${name}` : name,
        })),
      ),
    ];
    return imports.flatMap(({ dots, module }) => {
      const folder = joinPath(posix.dirname(file), '../'.repeat(Math.max(0, dots - 1)));
      const found = filesOf(dots > 0 ? [folder] : roots, module);
      if (dots === 0 && found.length === 0) outside.add(module);
      return found;
    });
  });
  return outside;
}
