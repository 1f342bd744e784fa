import type { ListItem } from './imports.js';
import { parse } from './parse.js';
import type { SourceText, Splice } from './source-text.js';
import { descendants, dottedPath, field, type Node, namedChildren, plainString } from './tree.js';

/** What a call or a table's row says of the code that it is handed. */
export interface Wording {
  /** The called name, in parts. A row that is no call has none. */
  callee: string[];
  /** Its first string without a keyword, such as a path or a command's name. */
  label: string | undefined;
  /** The strings that it gives by keyword. */
  keywords: Map<string, string>;
}

export interface Item extends ListItem {
  endRow: number;
}

/** A collection or a block. */
export interface Table {
  kind: 'list' | 'tuple' | 'block';
  /** Between the brackets, or from the colon to the end. */
  inside: Splice;
  items: Item[];
}

/** An item of a collection, or a call that stands as a statement. */
export interface TableEntry extends Wording {
  item: Item;
  table: Table;
  /** The names that it hands over, in order. `isCalled` marks `Name(...)`. */
  handed: { path: string[]; isCalled: boolean }[];
}

const COLLECTIONS = new Set(['list', 'tuple', 'set', 'dictionary']);
const WRAPPERS = new Set(['argument_list', 'keyword_argument', 'parenthesized_expression']);

/** Every place of a module that may register a function or a class, inside functions too. */
export function readTableEntries({ text }: SourceText): TableEntry[] {
  const root = parse(text);
  const entries: TableEntry[] = [];
  const rows = new Set<Node>();
  for (const parent of root ? descendants(root, ({ type }) => type !== 'decorator') : []) {
    for (const node of parent === root ? [root, ...parent.children] : parent.children) {
      const isBlock = node.type === 'block' || node === root;
      if (!isBlock && (!COLLECTIONS.has(node.type) || rows.has(node))) continue;
      const table = tableOf(node, parent, isBlock);
      for (const [index, child] of namedChildren(node).entries()) {
        const value = isBlock ? callOf(child) : child;
        const item = table.items[index];
        if (!value || !item || (value.type === 'tuple' && wordingOf(value, text).label === undefined))
          continue;
        rows.add(value);
        const handed = isBlock ? handedBy(field(value, 'arguments'), text) : handedByItem(value, text);
        if (handed.length > 0) entries.push({ ...wordingOf(value, text), item, table, handed });
      }
    }
  }
  return entries;
}

/** `decorator` is its text without the `@`. */
export function readDecorator(decorator: string): Wording {
  const value = parse(decorator)?.children[0]?.children[0];
  const path = dottedPath(value, decorator);
  return value && !path
    ? wordingOf(value, decorator)
    : { callee: path ?? [], label: undefined, keywords: new Map() };
}

function callOf(statement: Node): Node | undefined {
  const [value] = statement.type === 'expression_statement' ? statement.children : [];
  return value?.type === 'call' ? value : undefined;
}

function tableOf(node: Node, parent: Node, isBlock: boolean): Table {
  const items = namedChildren(node).map(({ start, end, row, endRow }) => ({ start, end, row, endRow }));
  if (!isBlock) {
    const inside = { start: node.start + 1, end: node.end - 1 };
    return { kind: node.type === 'tuple' ? 'tuple' : 'list', inside, items };
  }
  const colon = parent.children.findLast(({ type, end }) => type === ':' && end <= node.start);
  return { kind: 'block', inside: { start: colon?.end ?? 0, end: node.end }, items };
}

function partsOf(value: Node): Node[] {
  return namedChildren(value.type === 'call' ? field(value, 'arguments') : value);
}

function wordingOf(value: Node, text: string): Wording {
  const parts = partsOf(value);
  const called = field(value, 'function');
  const keywords = parts.flatMap((part): [string, string][] => {
    const [name] = dottedPath(field(part, 'name'), text) ?? [];
    const content = plainString(field(part, 'value'), text);
    return name === undefined || content === undefined ? [] : [[name, content]];
  });
  // In `urls.append(path("a", view))` and `parsers.add("a").set(run)`, another call has the label.
  const inner = [parts.length === 1 ? parts[0] : undefined, field(called, 'object')]
    .flatMap((node) => (node?.type === 'call' ? wordingOf(node, text) : []))
    .find(({ label }) => label !== undefined);
  const callee = dottedPath(called, text) ?? dottedPath(field(called, 'attribute'), text) ?? [];
  const strings = parts.flatMap((part) => plainString(part, text) ?? []);
  const label = strings.find((each) => each.startsWith('/')) ?? strings[0];
  if (label !== undefined || !inner) return { callee, label, keywords: new Map(keywords) };
  return { ...inner, callee: [...inner.callee, ...callee] };
}

function handedByItem(value: Node, text: string): TableEntry['handed'] {
  const isRow = value.type === 'pair' || value.type === 'tuple';
  return (isRow ? partsOf(value) : [value]).flatMap((part) => handedBy(part, text));
}

/** Collections inside are tables of their own. */
function handedBy(node: Node | undefined, text: string): TableEntry['handed'] {
  const path = dottedPath(node, text);
  if (path) return [{ path, isCalled: false }];
  if (node?.type === 'call') {
    const called = dottedPath(field(node, 'function'), text);
    return [
      ...handedBy(field(node, 'arguments'), text),
      ...(called ? [{ path: called, isCalled: true }] : []),
    ];
  }
  const parts = node && WRAPPERS.has(node.type) ? namedChildren(node) : [];
  return parts.filter((part) => part.field !== 'name').flatMap((part) => handedBy(part, text));
}

/** The arguments of each call that declares a command's option, on one line. */
export function readOptions(code: string): string[] {
  const root = parse(code);
  return (root ? [...descendants(root, ({ type }) => type !== 'decorator')] : []).flatMap((node) => {
    const name = dottedPath(field(node, 'function'), code)?.at(-1) ?? '';
    if (node.type !== 'call' || !/^(add_)?(argument|option)$/.test(name)) return [];
    const parts = partsOf(node).map(({ start, end }) => code.slice(start, end).replace(/\s*\n\s*/g, ' '));
    return parts.join(', ');
  });
}

/** Whether each item has its lines to itself, so that any of them can go. */
export function isOneToALine(source: SourceText, { kind, items }: Table): boolean {
  const ending = kind === 'tuple' ? /^\s*,\s*(#.*)?$/ : /^\s*,?\s*(#.*)?$/;
  return items.every(
    ({ start, end, row, endRow }) =>
      source.text.slice(source.startOfRow(row), start).trim() === '' &&
      ending.test(source.text.slice(end, source.endOfRow(endRow))),
  );
}

export function canLoseItems(source: SourceText, table: Table): boolean {
  const isList = table.kind !== 'block' && table.items.every(({ row, endRow }) => row === endRow);
  return isList || isOneToALine(source, table);
}
