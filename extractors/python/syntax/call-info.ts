import { parse } from './parse.js';
import { type AstNode, dottedPath, field, namedChildren, plainString } from './tree.js';

/** The names and strings in a call, or in a table's row, that may register a function or class. */
export interface CallInfo {
  /** The called name, in parts. A row that is no call has none. */
  callee: string[];
  /** The object whose method is called. */
  receiver: string[];
  /** Its first string without a keyword, such as a path or a command's name. */
  label: string | undefined;
  /** The strings that it gives by keyword. */
  keywords: Map<string, string>;
  /** The code of its other arguments that have a keyword. */
  expressions: Map<string, string>;
  /** The HTTP methods that it lists, in capitals. */
  methods: string[];
}

export const HTTP_METHOD = /^(get|post|put|patch|delete|head|options|trace)$/i;

/** `code` is a decorator without its `@`, or an assignment. */
export function readCallInfo(code: string): CallInfo {
  const first = parse(code)?.children[0]?.children[0];
  return callInfoOf(first?.type === 'assignment' ? field(first, 'right') : first, code);
}

export function callInfoOf(value: AstNode | undefined, text: string): CallInfo {
  const parts = value?.type === 'attribute' ? [] : partsOf(value);
  const called = value?.type === 'call' ? field(value, 'function') : value;
  const strings = parts.flatMap((part) => plainString(part, text) ?? []);
  const info: CallInfo = {
    callee: dottedPath(called, text) ?? dottedPath(field(called, 'attribute'), text) ?? [],
    receiver: dottedPath(field(called, 'object'), text) ?? [],
    label: strings.find((each) => each.startsWith('/')) ?? strings[0],
    keywords: new Map(),
    expressions: new Map(),
    methods: parts.flatMap((part) => methodsIn(field(part, 'value') ?? part, text)),
  };
  for (const part of parts.filter(({ type }) => type === 'keyword_argument')) {
    const [name = ''] = dottedPath(field(part, 'name'), text) ?? [];
    const argument = field(part, 'value');
    const content = plainString(argument, text);
    if (content !== undefined) info.keywords.set(name, content);
    else info.expressions.set(name, text.slice(argument?.start, argument?.end));
  }
  if (info.label !== undefined) return info;

  // In `urls.append(path("a", view))` and `parsers.add("a").set(run)`, another call has the label.
  const inner = [parts.length === 1 ? parts[0] : undefined, field(called, 'object')]
    .flatMap((node) => (node?.type === 'call' ? callInfoOf(node, text) : []))
    .find(({ label }) => label !== undefined);
  if (!inner) return info;
  const receiver = info.receiver.length > 0 ? info.receiver : inner.receiver;
  return { ...inner, callee: [...inner.callee, ...info.callee], receiver };
}

/** A call's arguments, or a row's items. */
export function partsOf(value: AstNode | undefined): AstNode[] {
  return namedChildren(value?.type === 'call' ? field(value, 'arguments') : value);
}

function methodsIn(node: AstNode, text: string): string[] {
  if (!['list', 'tuple', 'set'].includes(node.type)) return [];
  const items = namedChildren(node).map((item) => plainString(item, text) ?? '');
  return items.every((item) => HTTP_METHOD.test(item)) ? items.map((item) => item.toUpperCase()) : [];
}
