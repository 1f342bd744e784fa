import { posix } from 'node:path';
import { closure } from '../../../../base/collections.js';
import type { Tree } from '../../../../tree/tree.js';
import { joinPath, readText } from '../../../shared/config/files.js';

const IMPORT_FORMS = [
  /^[ \t]*from[ \t]+(\w[\w.]*)[ \t]+import\b/gm,
  /^[ \t]*import[ \t]+([\w.]+(?:[ \t]+as[ \t]+\w+)?(?:[ \t]*,[ \t]*[\w.]+(?:[ \t]+as[ \t]+\w+)?)*)/gm,
  /\bimportorskip\(\s*["']([\w.]+)/g,
  /^pytest_plugins\s*=\s*([[(][^\])]*|["'].*)/gm,
];
const FROM_IMPORT = /^from[ \t]+(\.*)([\w.]*)[ \t]+import[ \t]+(\([^)]*|.*)/gm;
const PLAIN_IMPORT = /^import[ \t]+([\w.]+)/gm;

/** The top-level modules that these files import. A loose match will do, as it only picks among declared packages. */
export function importedModules(tree: Tree, files: readonly string[]): Set<string> {
  const modules = new Set<string>();
  for (const file of files) {
    const text = readText(tree, file) ?? '';
    for (const [, names = ''] of IMPORT_FORMS.flatMap((form) => [...text.matchAll(form)])) {
      for (const [name] of names.split(',').map((part) => /\w+/.exec(part) ?? []))
        if (name && !isFallback(name, text)) modules.add(name);
    }
  }
  return modules;
}

/** A file that also uses `importlib` needs `pkg_resources` only on Pythons older than we support. */
function isFallback(module: string, text: string): boolean {
  return module === 'pkg_resources' && /\bimportlib(\.| import )(metadata|resources)\b/.test(text);
}

/**
 * The outside modules without which some of these files cannot be loaded: those that they import
 * unconditionally, themselves or through the project's own modules.
 */
export function neededImports(tree: Tree, files: readonly string[], roots: readonly string[]): Set<string> {
  return new Set([...neededNames(tree, files, roots)].map((name) => name.replace(/\..*/, '')));
}

/** Like `neededImports`, but with whole names, such as `babel.messages.frontend.compile_catalog`. */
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
    const plain = [...text.matchAll(PLAIN_IMPORT)].map(([, module = '']) => ({ dots: 0, module }));
    const named = [...text.matchAll(FROM_IMPORT)].flatMap(([, dots = '', from, names = '']) =>
      (names.match(/\w+|\*/g) ?? []).map((name) => ({
        dots: dots.length,
        module: from ? `${from}.${name}` : name,
      })),
    );
    return [...plain, ...named].flatMap(({ dots, module }) => {
      const folder = joinPath(posix.dirname(file), '../'.repeat(Math.max(0, dots - 1)));
      const found = filesOf(dots > 0 ? [folder] : roots, module);
      if (dots === 0 && found.length === 0) outside.add(module);
      return found;
    });
  });
  return outside;
}
