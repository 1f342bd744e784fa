import { lookUp, unique } from '../../../base/collections.js';
import { codeBlock } from '../../../base/markdown.js';
import type { DefinitionId } from '../../seam/codebase.js';
import { isData } from '../syntax/expressions.js';
import { ancestorsOf, isFunction, pathOf, unwrap, walk } from '../syntax/tree.js';
import { fenceOf, openingOf, shownPieces } from './outline.js';
import type { LinkedModules } from './project.js';
import { type Declaration, type Piece, withHolders } from './symbols.js';

/** A longer value is data, which a task statement leaves out. */
const MAX_VALUE = 1500;
const TOOL_COMMENT =
  /[ \t]*(\/\/ *(eslint|@ts-|biome-ignore|prettier-ignore).*|\/\* *(eslint|istanbul|c8|v8) .*?\*\/)/g;

/** Definitions without their bodies. A class or an object that is not among them only says where its members go. */
export function declare(project: LinkedModules, ids: readonly DefinitionId[]): string {
  const wanted = new Set(ids.map((id) => lookUp(project.symbols, id)));
  const isInside = ({ pieces }: Declaration): boolean =>
    !/Statement$|Declarat/.test(pieces[0]?.node.type ?? '');

  function blocks(symbol: Declaration): string[] {
    const members = unique(symbol.members.values());
    const inner = members.filter(isInside).flatMap((member) => {
      const comma = member.pieces[0]?.node.type === 'Property' ? ',' : '';
      return blocks(member).flatMap((block) => `${block}${comma}`.split('\n'));
    });
    const indented = inner.map((line) => `  ${line}`);
    // A constructor function is shown as its class.
    const outer = members
      .filter((member) => !isInside(member) && !member.definition.constructs)
      .flatMap(blocks);
    if (!wanted.has(symbol)) {
      const { ownName, definition } = symbol;
      const opening = definition.noun === 'object' ? `const ${ownName} =` : `class ${ownName}`;
      return [
        ...(inner.length > 0 ? [[`${opening} { // exists`, ...indented, '}'].join('\n')] : []),
        ...outer,
      ];
    }
    const pieces = shownPieces(symbol).map((piece) => show(symbol, piece, indented));
    return [
      pieces
        .join('\n')
        .replace(TOOL_COMMENT, '')
        .replace(/\n\s*\n/g, '\n'),
      ...outer,
    ];
  }
  const outermost = unique([...wanted].flatMap((symbol) => withHolders(symbol).slice(-1)));
  const [first] = outermost;
  return codeBlock(outermost.flatMap(blocks).join('\n\n'), first ? fenceOf(first.module) : 'ts');
}

function show(symbol: Declaration, piece: Piece, members: readonly string[]): string {
  const { source, program } = symbol.module;
  const { node, value } = piece;
  const range = source.rangeOf(node);
  const [parent] = node.type === 'VariableDeclarator' ? ancestorsOf(program, node) : [];
  const keyword = parent?.type === 'VariableDeclaration' ? `${parent.kind} ` : '';
  const upTo = (end: number): string => keyword + source.readable({ start: range.start, end }).trimEnd();
  const opening = openingOf(symbol, piece);

  if (opening === undefined || !value) {
    const isType =
      symbol.definition.kind === 'type' || (value?.type.startsWith('TS') && unwrap(value) === value);
    return !value || isType || isPlain(piece) ? upTo(range.end) : `${upTo(value.start)} ...`;
  }
  const hasMembers = symbol.definition.kind === 'class' && !isFunction(unwrap(value));
  const inside = hasMembers ? ['{', ...members, '}'].join(members.length > 0 ? '\n' : '') : '{ ... }';
  // What a constructor keeps to itself is no part of the interface.
  const header = upTo(opening).replace(/(?<=[(,]\s*)private (readonly )?/g, '');
  return `${header} ${inside}${closersOf(header)}`;
}

/** A value that is data or a name says what it is. Any other is the solution. */
function isPlain({ value }: Piece): boolean {
  if (!value || value.end - value.start > MAX_VALUE) return false;
  let hasCode = false;
  walk(value, (node) => {
    hasCode ||=
      isFunction(node) || /^(Call|Conditional|Logical)Expression$/.test(node.type) || 'regex' in node;
  });
  return isData(value) || pathOf(value) !== undefined || !hasCode;
}

/** For the brackets that a header leaves open, as that of a wrapped function does. */
function closersOf(header: string): string {
  const open: string[] = [];
  for (const mark of header.replace(/(["'`]).*?\1|\/\/.*|\/\*.*?\*\//g, '')) {
    if (mark === '(' || mark === '{') open.unshift(mark === '(' ? ')' : ' }');
    else if (mark === ')' || mark === '}') open.shift();
  }
  return open.join('');
}
