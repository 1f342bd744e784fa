import type { ListItem } from '../../shared/edit/lists.js';
import type { SourceText, Splice } from '../../shared/edit/source-text.js';
import { type CallInfo, callInfoOf, partsOf } from './call-info.js';
import { parse } from './parse.js';
import { readSubparser } from './subparsers.js';
import { type AstNode, descendants, dottedPath, field, namedChildren, plainString } from './tree.js';

export interface TableItem extends ListItem {
  endRow: number;
}

/** A collection or a block. */
export interface EntryTable {
  kind: 'list' | 'tuple' | 'block';
  /** Between the brackets, or from the colon to the end. */
  inside: Splice;
  items: TableItem[];
}

/** An item of a collection, or a call that stands as a statement. */
export interface TableEntry extends CallInfo {
  item: TableItem;
  /** The item, and those that only serve it, such as the options of a subcommand. */
  parts: TableItem[];
  /** No other code depends on its parts. */
  isSelfContained: boolean;
  table: EntryTable;
  /** The modules that it includes by their dotted names. */
  included: string[];
  /** The names among its arguments or items, in order. `isCalled` marks `Name(...)`. */
  handed: { path: string[]; isCalled: boolean }[];
}

const COLLECTIONS = new Set(['list', 'tuple', 'set', 'dictionary']);
const WRAPPERS = new Set(['argument_list', 'keyword_argument', 'parenthesized_expression']);

/** Every place of a module that may register a function or a class, inside functions too. */
export function readTableEntries({ text }: SourceText): TableEntry[] {
  const root = parse(text);
  const entries: TableEntry[] = [];
  const rows = new Set<AstNode>();
  for (const parent of root ? descendants(root, ({ type }) => type !== 'decorator') : []) {
    for (const node of parent === root ? [root, ...parent.children] : parent.children) {
      const isBlock = node.type === 'block' || node === root;
      if (!isBlock && (!COLLECTIONS.has(node.type) || rows.has(node))) continue;
      const table = tableOf(node, parent, isBlock);
      for (const [index, child] of namedChildren(node).entries()) {
        const value = isBlock ? callOf(child) : child;
        const item = table.items[index];
        if (!value || !item || (value.type === 'tuple' && callInfoOf(value, text).label === undefined))
          continue;
        rows.add(value);
        const handed = isBlock ? handedBy(field(value, 'arguments'), text) : handedByItem(value, text);
        if (handed.length === 0) continue;
        const info = callInfoOf(value, text);
        const subparser =
          info.callee.at(-1) === 'set_defaults' ? readSubparser(node, index, text) : undefined;
        entries.push({
          ...info,
          ...{ item, table, handed, included: includedBy(value, text) },
          label: subparser?.name ?? info.label,
          parts: subparser?.indexes.flatMap((place) => table.items[place] ?? []) ?? [item],
          isSelfContained: subparser?.isSelfContained ?? true,
        });
      }
    }
  }
  return entries;
}

function callOf(statement: AstNode): AstNode | undefined {
  const [value] = statement.type === 'expression_statement' ? statement.children : [];
  return value?.type === 'call' ? value : undefined;
}

function tableOf(node: AstNode, parent: AstNode, isBlock: boolean): EntryTable {
  const items = namedChildren(node).map(({ start, end, row, endRow }) => ({ start, end, row, endRow }));
  if (!isBlock) {
    const inside = { start: node.start + 1, end: node.end - 1 };
    return { kind: node.type === 'tuple' ? 'tuple' : 'list', inside, items };
  }
  const colon = parent.children.findLast(({ type, end }) => type === ':' && end <= node.start);
  return { kind: 'block', inside: { start: colon?.end ?? 0, end: node.end }, items };
}

/** As in `include("shop.urls")` and `include(("shop.urls", "shop"))`. */
function includedBy(value: AstNode, text: string): string[] {
  return [...descendants(value, ({ type }) => type !== 'list')].flatMap((node) => {
    const [first] = dottedPath(field(node, 'function'), text)?.at(-1) === 'include' ? partsOf(node) : [];
    return plainString(first?.type === 'tuple' ? partsOf(first)[0] : first, text) ?? [];
  });
}

function handedByItem(value: AstNode, text: string): TableEntry['handed'] {
  const isRow = value.type === 'pair' || value.type === 'tuple';
  return (isRow ? partsOf(value) : [value]).flatMap((part) => handedBy(part, text));
}

/** Collections inside are tables of their own. */
function handedBy(node: AstNode | undefined, text: string): TableEntry['handed'] {
  const path = dottedPath(node, text);
  if (path) return [{ path, isCalled: false }];
  if (node?.type === 'call') {
    const called = dottedPath(field(node, 'function'), text);
    return [
      ...handedBy(field(node, 'arguments'), text),
      ...(called ? [{ path: called, isCalled: true }] : []),
    ];
  }
  // As in `include((patterns, "shop"))`.
  const [patterns, name] = node?.type === 'tuple' ? partsOf(node) : [];
  if (plainString(name, text) !== undefined) return handedBy(patterns, text);
  const parts = node && WRAPPERS.has(node.type) ? namedChildren(node) : [];
  return parts.filter((part) => part.field !== 'name').flatMap((part) => handedBy(part, text));
}

/** Whether each item has its lines to itself, so that any of them can go. */
export function isOneToALine(source: SourceText, { kind, items }: EntryTable): boolean {
  const ending = kind === 'tuple' ? /^\s*,\s*(#.*)?$/ : /^\s*,?\s*(#.*)?$/;
  return items.every(
    ({ start, end, row, endRow }) =>
      source.text.slice(source.startOfRow(row), start).trim() === '' &&
      ending.test(source.text.slice(end, source.endOfRow(endRow))),
  );
}

export function canLoseItems(source: SourceText, table: EntryTable): boolean {
  const isList = table.kind !== 'block' && table.items.every(({ row, endRow }) => row === endRow);
  return isList || isOneToALine(source, table);
}
