import type { Tree } from '../../../../tree/tree.js';
import { readText } from '../../../shared/config/files.js';

const importForms = [
  /^[ \t]*from[ \t]+(\w[\w.]*)[ \t]+import\b/gm,
  /^[ \t]*import[ \t]+([\w.]+(?:[ \t]+as[ \t]+\w+)?(?:[ \t]*,[ \t]*[\w.]+(?:[ \t]+as[ \t]+\w+)?)*)/gm,
  /\bimportorskip\(\s*["']([\w.]+)/g,
  /^pytest_plugins\s*=\s*([[(][^\])]*|["'].*)/gm,
];

/** Top-level names only. A loose match is enough: it only chooses among what the project declares. */
export function importedModules(tree: Tree, files: readonly string[]): Set<string> {
  const modules = new Set<string>();
  for (const file of files) {
    const text = readText(tree, file) ?? '';
    for (const [, names = ''] of importForms.flatMap((form) => [...text.matchAll(form)])) {
      for (const [name] of names.split(',').map((part) => /\w+/.exec(part) ?? []))
        if (name && !isFallback(name, text)) modules.add(name);
    }
  }
  return modules;
}

/** A file that knows the standard library's way uses `pkg_resources` only on Pythons older than ours. */
function isFallback(module: string, text: string): boolean {
  return module === 'pkg_resources' && /\bimportlib(\.| import )(metadata|resources)\b/.test(text);
}
