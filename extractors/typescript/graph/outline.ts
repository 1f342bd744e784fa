import type { Node } from 'oxc-parser';
import { lookUp } from '../../../base/collections.js';
import { oncePer } from '../../../base/once-per.js';
import type { Export, FileOutline, Outline } from '../../seam/codebase.js';
import { type CodeText, isJsDoc, isPermanent } from '../syntax/code-text.js';
import { readPassages } from '../syntax/jsdoc.js';
import type { Module } from '../syntax/module.js';
import { isTypeScript } from '../syntax/parse.js';
import { isClass, isFunction, type Range, unwrap } from '../syntax/tree.js';
import { withoutExtension } from './paths.js';
import type { LinkedModules } from './project.js';
import { type Declaration, functionsIn, functionsOf, type Piece, WHOLE } from './symbols.js';

export function fenceOf({ path }: Module): string {
  return `${isTypeScript(path) ? 'ts' : 'js'}${path.endsWith('x') ? 'x' : ''}`;
}

export function outline(project: LinkedModules, symbol: Declaration): Outline {
  const { module, definition, holder } = symbol;
  // A constructor function's comment is told as its class's.
  const isTold = (node: Node): boolean => holder?.pieces.some((piece) => piece.node === node) ?? false;
  const comments = symbol.pieces.flatMap(
    ({ node }) => (!isTold(node) && module.source.documentationOf(node)) || [],
  );
  const passages = comments.flatMap(({ value }) => readPassages(value, fenceOf(module)));
  return {
    signatures: shownPieces(symbol).map((piece) => headerOf(symbol, piece)),
    // Overloads often repeat one another.
    documentation: [...new Map(passages.map((passage) => [passage.text, passage])).values()],
    importPaths: [`${withoutExtension(module.path)}.${definition.name}`],
    exports: exportsIn(project).get(symbol) ?? [],
    ...(symbol.titles && { titles: symbol.titles }),
    isListed: false,
    options: [],
  };
}

/** The function behind some overloads is no part of the interface. */
export function shownPieces({ pieces }: Declaration): Piece[] {
  const overloads = pieces.filter(({ value }) => /^TS(DeclareFunction|EmptyBody)/.test(value?.type ?? ''));
  return overloads.length > 0 ? overloads : pieces;
}

/** Where a piece's body or its list of members starts, if it has one. */
export function openingOf({ definition }: Declaration, { value: wrapped }: Piece): number | undefined {
  const value = wrapped && unwrap(wrapped);
  if (!value || definition.kind === 'value' || definition.kind === 'type') return undefined;
  if (isClass(value)) return value.body.start;
  if (definition.kind === 'class' && !isFunction(value))
    return value.type === 'ObjectExpression' ? value.start : undefined;
  return functionsIn(value)[0]?.body?.start;
}

/** Up to and with the brace of its body. What has no body is given whole. */
function headerOf(symbol: Declaration, piece: Piece): string {
  const { source } = symbol.module;
  const range = source.rangeOf(piece.node);
  const opening = openingOf(symbol, piece);
  // A test that is one expression has nothing else to show.
  const isWhole =
    opening === undefined || (symbol.definition.role === 'test' && source.text[opening] !== '{');
  const end = isWhole ? range.end : opening + Number(source.text[opening] === '{');
  return source.readable({ start: range.start, end }).trimEnd();
}

/** Its own file comes first. */
const exportsIn = oncePer(({ namespaces, resolver }: LinkedModules): Map<Declaration, Export[]> => {
  const all = new Map<Declaration, Export[]>();
  for (const [file, { role }] of namespaces) {
    for (const name of role === 'source' ? resolver.namesOf(file) : []) {
      const { symbols, rest, bindings } = resolver.fromModule(file, name === WHOLE ? [] : [name]);
      const symbol = rest.length === 0 ? symbols.at(-1) : undefined;
      // `export *` passes on no default.
      const isOwn = lookUp(namespaces, file).exports.has(name);
      if (!symbol || (!isOwn && (name === WHOLE || name === 'default'))) continue;
      const inList =
        bindings[0]?.node.type === 'Property' ||
        (bindings.length === 0 && symbol.pieces[0]?.node.type === 'Property');
      const list = [...lookUp(namespaces, file).exportLists][0];
      const entry: Export = {
        file,
        as:
          name === WHOLE
            ? 'module.exports'
            : inList && list?.type === 'ExportDefaultDeclaration'
              ? `default.${name}`
              : name,
      };
      const known = all.get(symbol) ?? [];
      all.set(symbol, file === symbol.module.path ? [entry, ...known] : [...known, entry]);
    }
  }
  return all;
});

export function outlineFile({ namespaces, paths }: LinkedModules, file: string): FileOutline {
  const { module, symbols } = lookUp(namespaces, file);
  const { source, program } = module;
  const [first] = program.body;
  const owned =
    first &&
    [...symbols.values()].some(({ pieces }) => pieces[0]?.node === first) &&
    source.documentationOf(first);
  const header = source.comments.find(
    (comment) =>
      comment.end <= (first?.start ?? 0) &&
      comment !== owned &&
      isJsDoc(comment) &&
      !isPermanent(source.slice(comment)),
  );
  const entry = paths.entries().find((each) => each.file === file && each.subpath !== '.');
  return {
    // In a sentence, a bare `index` would not read as a file.
    name: file.includes('/') ? withoutExtension(file) : file,
    documentation: header ? readPassages(header.value, fenceOf(module)) : [],
    ...(entry && {
      offeredAs: { name: entry.specifier, by: `${entry.package.folder}/package.json`.replace(/^\.\//, '') },
    }),
  };
}

export function body(symbol: Declaration): string[] {
  const { source } = symbol.module;
  const ranges = functionsOf(symbol).flatMap(({ body }): Range[] => {
    if (body?.type === 'BlockStatement') return [{ start: body.start + 1, end: body.end - 1 }];
    return body && symbol.definition.role === 'source' ? [body] : [];
  });
  // Of accessors, the longer is the one that does the work.
  const [longest] = ranges.sort((a, b) => b.end - b.start - (a.end - a.start));
  return longest ? linesIn(source, longest) : [];
}

function linesIn(source: CodeText, { start, end }: Range): string[] {
  const lines: string[] = [];
  for (let row = source.rowAt(start); row <= source.rowAt(end); row++) {
    const from = Math.max(start, source.startOfRow(row));
    const to = Math.min(end, source.endOfRow(row));
    if (source.nextCode(from) < to) lines.push(source.text.slice(from, to).trim());
  }
  return lines;
}

export function codeLines({ source }: Module): Set<number> {
  const rows = Array.from({ length: source.rowCount }, (_, row) => row);
  return new Set(rows.filter((row) => source.hasCode(row)).map((row) => row + 1));
}
