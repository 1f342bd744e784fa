import { posix } from 'node:path';
import { unique } from '../../../base/collections.js';
import type { Outline } from '../../seam/codebase.js';
import type { Passage } from '../../seam/study.js';
import type { Splice } from '../../shared/edit/source-text.js';
import { readPassages } from '../syntax/docstring.js';
import { dedent } from '../syntax/docstring-blocks.js';
import { readOptions } from '../syntax/options.js';
import type { PythonText } from '../syntax/source-text.js';
import { allStatements, type Module } from '../syntax/statement.js';
import { withoutContradicted } from './contradictions.js';
import type { LinkedModules } from './project.js';
import { moduleOf } from './resolver.js';
import { isInside } from './roles.js';
import type { Declaration } from './symbols.js';
import { isReExport } from './traits.js';

export function outline(project: LinkedModules, symbol: Declaration): Outline {
  const { source } = symbol.module;
  const all = symbol.statements.flatMap(({ docstring }) => docstring ?? []);
  // A getter and a setter each have their own. Of overloads, the last has that of all.
  const docstrings = symbol.definition.noun === 'property' ? all : all.slice(-1);
  const passages = docstrings.flatMap((docstring) => readPassages(readDocstring(source, docstring)));
  // Of a property's two bodies, the longer may be its setter's.
  const isPlain =
    passages.length > 0 &&
    symbol.definition.kind !== 'class' &&
    symbol.definition.role === 'source' &&
    symbol.statements.length === 1;
  return {
    signatures: symbol.statements.map(({ header, firstRow }) =>
      source.readable(header).replaceAll(`\n${source.indentation(firstRow)}`, '\n'),
    ),
    documentation: isPlain ? withoutContradicted(passages, body(symbol)) : passages,
    ...importPaths(project, symbol),
    isListed: project.namespaces.get(symbol.module.path)?.listed?.has(symbol.definition.name) ?? false,
    options: optionsOf(symbol),
  };
}

function optionsOf({ module: { source }, statements }: Declaration): Outline['options'] {
  return statements.flatMap(({ code, firstRow, lastRow }) => {
    const text = code ? source.readable(source.rows(firstRow, lastRow)) : '';
    // A method is indented, and parses only inside a block.
    return /(argument|option)\(/.test(text) ? readOptions(/^\s/.test(text) ? `if 1:\n${text}` : text) : [];
  });
}

function importPaths(
  project: LinkedModules,
  symbol: Declaration,
): Pick<Outline, 'importPaths' | 'wildcardPaths'> {
  const { file, name } = symbol.definition;
  const paths = [`${moduleName(project, file)}.${name}`];
  const wildcardPaths: string[] = [];
  for (const [binding, target] of project.targets) {
    const { entry, module } = binding;
    const isStar =
      entry.local === '*' && project.resolver.fromModule(module.path, [name]).symbols.includes(symbol);
    if ((isStar || target.symbols.includes(symbol)) && isReExport(binding, project)) {
      const path = `${moduleName(project, module.path)}.${isStar ? name : entry.local}`;
      paths.push(path);
      if (isStar) wildcardPaths.push(path);
    }
  }
  return { importPaths: unique(paths), wildcardPaths };
}

export function moduleName({ importRoots, moduleFolders }: LinkedModules, file: string): string {
  const [renamed] = Object.entries(moduleFolders)
    .filter(([, folder]) => isInside(file, folder))
    .sort(([, a], [, b]) => b.length - a.length);
  if (renamed) return moduleOf(`${renamed[0]}/${posix.relative(renamed[1], file)}`).replaceAll('/', '.');
  const inside = importRoots
    .map((root) => posix.relative(root, file))
    .filter((path) => !path.startsWith('../'));
  const shortest = inside.toSorted((a, b) => a.length - b.length)[0] ?? file;
  return moduleOf(shortest).replaceAll('/', '.');
}

export function moduleDocumentation({ source, body }: Module): Passage[] {
  const [first] = body.statements;
  return first?.kind === 'docstring' ? readPassages(readDocstring(source, first.header)) : [];
}

/** As `inspect.getdoc` would give it. */
function readDocstring(source: PythonText, range: Splice): string {
  const [, prefix = '', , content = ''] = /^(\w*)("""|'''|"|')(.*)\2$/s.exec(source.readable(range)) ?? [];
  const text = /r/i.test(prefix) ? content : content.replace(/\\([\\'"])|\\\n/g, '$1');
  // click's `\f` ends the help. Its `\b` means something only on a line of its own.
  const [first = '', ...rest] = text.replace(/ *\\f$|(?<=\S) *\\b$/gm, '').split('\n');
  return [first, ...dedent(rest)].join('\n').trim();
}

export function body({ module: { source }, statements }: Declaration): string[] {
  const pieces = statements.map(({ code, lastRow }) =>
    code ? source.readable({ start: code.start, end: source.endOfRow(lastRow) }) : '',
  );
  // Of overloads and accessors, the longest is the one that does the work.
  const longest = pieces.reduce((best, piece) => (piece.length > best.length ? piece : best), '');
  return longest
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => line && !line.startsWith('#'));
}

export function codeLines({ source, body }: Module): Set<number> {
  const docstrings = [...allStatements(body)].flatMap(({ docstring }) => docstring ?? []);
  const lines = new Set<number>();
  for (let row = 0; row < source.rowCount; row++) {
    const start = source.startOfRow(row) + source.indentation(row).length;
    const isDocumentation = docstrings.some((range) => range.start <= start && start < range.end);
    if (!source.isBlank(row) && !source.isComment(row) && !isDocumentation) lines.add(row + 1);
  }
  return lines;
}
