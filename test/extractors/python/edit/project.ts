import { cut } from '../../../../extractors/python/edit/cut.js';
import { type LinkedModules, linkModules } from '../../../../extractors/python/graph/project.js';
import { readModule } from '../../../../extractors/python/syntax/module.js';
import { parse } from '../../../../extractors/python/syntax/parse.js';
import { PythonText } from '../../../../extractors/python/syntax/source-text.js';
import type { CutPlan } from '../../../../extractors/seam/codebase.js';
import type { Tree } from '../../../../tree/tree.js';
import { treeOf } from '../../../support/git-fixtures.js';

/** Skips the check by the repository's Python, which needs an environment. */
export function projectOf(tree: Tree): LinkedModules {
  const modules = [...tree].map(([path, { bytes }]) => {
    const source = new PythonText(bytes);
    const root = parse(source.text);
    if (!root) throw new Error(`The parser cannot read:\n${source.text}`);
    return readModule(path, source, root);
  });
  return linkModules({
    modules: new Map(modules.map((module) => [module.path, module])),
    paths: [...tree.keys()],
    importRoots: ['.'],
    roleOf: (file) => (file.startsWith('tests/') ? 'test' : 'source'),
  });
}

/** A class takes its members with it. */
export function planOf(
  project: LinkedModules,
  remove: Iterable<string>,
  stub: Iterable<string> = [],
): CutPlan {
  const ids = new Set([...remove, ...stub]);
  for (const id of ids) if (!project.symbols.has(id)) throw new Error(`${id} is not defined`);
  for (const [id, { definition }] of project.symbols) if (ids.has(definition.parent ?? '')) ids.add(id);
  return { remove: ids, stub: new Set(stub) };
}

/** The files that a cut changes; null for one that it deletes. */
export function cutFiles(files: Record<string, string>, remove: string[], stub: string[] = []) {
  const tree = treeOf(files);
  const project = projectOf(tree);
  const edits = cut(project, tree, planOf(project, remove, stub));
  return Object.fromEntries([...edits].map(([path, file]) => [path, file?.bytes.toString() ?? null]));
}

/** Reads a listing whose lines start with `-` if only the original has them, and `+` if only the cut does. */
export function sidesOf(listing: string): { before: string; after: string } {
  const lines = listing.replace(/^\n/, '').split(/(?<=\n)/);
  const without = (mark: string) =>
    lines
      .filter((line) => !line.startsWith(mark))
      .map((line) => line.replace(/^[-+ ]/, ''))
      .join('');
  return { before: without('+'), after: without('-') };
}
