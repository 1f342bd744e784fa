import { posix } from 'node:path';
import { closure, unique } from '../../../base/collections.js';
import { SCRATCH_PACKAGE } from '../../../dataset/schema/task.js';
import { applyEdits, type Tree, type TreeFile, textFile } from '../../../tree/tree.js';
import type { DefinitionId, Standalone } from '../../seam/codebase.js';
import { ancestors } from '../../shared/edit/folders.js';
import { SourceText, type Splice } from '../../shared/edit/source-text.js';
import { moduleName } from '../graph/outline.js';
import type { LinkedModules } from '../graph/project.js';
import { isImport, readImports } from '../syntax/imports.js';
import { parseNodes } from '../syntax/parse.js';
import type { AstNode } from '../syntax/tree.js';
import { cut } from './cut.js';

/** pytest needs these installed, so the environment would hold the solution. */
const USED_BY_PYTEST =
  /^(_?pytest|pluggy|packaging|iniconfig|pygments|exceptiongroup|tomli|typing_extensions)$/;

/** Some definitions as a project of their own, with their package under another name. */
export function extractStandalone(
  project: LinkedModules,
  tree: Tree,
  keep: ReadonlySet<DefinitionId>,
): Standalone {
  const definitions = [...project.symbols.values()].map(({ definition }) => definition);
  const kept = definitions.filter(({ id }) => keep.has(id));
  const sources = unique(kept.filter(({ role }) => role === 'source').map(({ file }) => file));
  const [name = '', other] = unique(sources.map((file) => moduleName(project, file).split('.')[0]));
  if (other) return { status: 'impossible', reason: `it spans the packages ${name} and ${other}` };
  if (USED_BY_PYTEST.test(name)) return { status: 'impossible', reason: `pytest itself imports ${name}` };

  const pathOf = mover(project, name, sources[0] ?? '');
  const remove = new Set(
    definitions
      .filter(({ id, removable, kind }) => (removable || kind !== 'statement') && !keep.has(id))
      .map(({ id }) => id),
  );
  const pruned = applyEdits(tree, cut(project, tree, { remove, stub: new Set() }));
  const moved = new Map([...pruned].map(([path, file]) => [pathOf(path), file]));

  const renamed = new Map<string, TreeFile>();
  const starts = kept.map(({ file }) => pathOf(file)).filter((file) => moved.has(file));
  closure(starts, (path) => {
    const file = moved.get(path) ?? textFile('');
    const { bytes, imported } = renamePackage(path, file.bytes, name);
    renamed.set(path, { ...file, bytes });
    const around = [...ancestors(path), '.'].flatMap((folder) =>
      ['__init__.py', 'conftest.py'].map((each) => posix.join(folder, each)),
    );
    return [...around, ...imported].filter((each) => moved.has(each));
  });
  return { status: 'moved', pathOf, tree: applyEdits(renamed, dataOf(project, pruned, renamed, pathOf)) };
}

function mover(project: LinkedModules, name: string, sample: string): (path: string) => string {
  const folder = Object.hasOwn(project.moduleFolders, name) ? project.moduleFolders[name] : undefined;
  if (folder === '.')
    return (path) => (project.roleOf(path) === 'source' ? `${SCRATCH_PACKAGE}/${path}` : path);
  const depth = moduleName(project, sample).split('.').length + Number(sample.endsWith('__init__.py'));
  const home = folder ?? posix.join(...sample.split('/').slice(0, -depth), name);
  return (path) => {
    if (path === `${home}.py`) return `${SCRATCH_PACKAGE}/__init__.py`;
    return path.startsWith(`${home}/`) ? SCRATCH_PACKAGE + path.slice(home.length) : path;
  };
}

/** The file with the package renamed, and the paths that its imports may load. */
function renamePackage(path: string, bytes: Buffer, name: string): { bytes: Buffer; imported: string[] } {
  const source = new SourceText(bytes);
  const nodes = parseNodes(source.text);
  // In text, only where it cannot be an everyday word.
  const inText = new RegExp(
    `^${name}$|(?<![\\w./-])${name}(?=\\.(?!(com|org|io|readthedocs)\\b)\\w)|(?<=(import|from|-m) )${name}\\b(?= import| as |;|$)`,
    'gm',
  );

  const splices = nodes.flatMap((parent): Splice[] =>
    parent.children.flatMap((node, index) => {
      const text = source.slice(node);
      if (node.type === 'string_content') return { ...node, text: text.replace(inText, SCRATCH_PACKAGE) };
      return text === name && isFreeName(node, parent, index) ? { ...node, text: SCRATCH_PACKAGE } : [];
    }),
  );
  const imported = nodes.filter(isImport).flatMap((node) =>
    readImports(node, source.text).flatMap(({ level, module, name: member }) => {
      const parts = [...module, ...(member ? [member] : [])];
      if (level === 0 && parts[0] === name) parts[0] = SCRATCH_PACKAGE;
      const bases = level > 0 ? [posix.join(path, ...Array(level).fill('..'))] : ['.', posix.dirname(path)];
      const stems = bases.flatMap((base) =>
        parts.map((_, last) => posix.join(base, ...parts.slice(0, last + 1))),
      );
      return stems.flatMap((stem) => [`${stem}.py`, `${stem}/__init__.py`]);
    }),
  );
  return { bytes: source.edited(splices), imported };
}

/** As opposed to an attribute, a keyword or a module's member that is spelt like the package. */
function isFreeName(node: AstNode, parent: AstNode, index: number): boolean {
  if (node.type !== 'identifier' || node.field === 'attribute') return false;
  return parent.type === 'dotted_name'
    ? index === 0 && parent.field !== undefined
    : parent.type !== 'keyword_argument' || index > 0;
}

/** The tests' data files that the code still names. */
function dataOf(project: LinkedModules, tree: Tree, code: Tree, pathOf: (path: string) => string): Tree {
  const text = [...code.values()].map(({ bytes }) => bytes.toString()).join('\n');
  const data = [...tree].filter(
    ([path]) =>
      !/\.(py|ini|toml|cfg)$/.test(path) &&
      project.roleOf(path) === 'test' &&
      text.includes(posix.basename(path)),
  );
  return new Map(data.map(([path, file]) => [pathOf(path), file]));
}
