/** A syntax node as plain data, without comments. The parser's own nodes are slow to walk, and must be freed. */
export interface AstNode {
  type: string;
  /** Its role in its parent. */
  field: string | undefined;
  /** False for keywords and punctuation. */
  named: boolean;
  start: number;
  end: number;
  row: number;
  endRow: number;
  children: AstNode[];
}

const HOLDS_STATEMENTS = /^(block|(if|for|while|try|with|match)_statement)$|_(definition|clause)$/;

export function field(node: AstNode | undefined, name: string): AstNode | undefined {
  return node?.children.find((child) => child.field === name);
}

export function namedChildren(node: AstNode | undefined): AstNode[] {
  return node?.children.filter((child) => child.named) ?? [];
}

/** The node and all below it, in source order. `enter` can keep the walk out of a node's children. */
export function* descendants(
  node: AstNode,
  enter: (node: AstNode) => boolean = () => true,
): Generator<AstNode> {
  const pending = [node];
  for (let next = pending.pop(); next; next = pending.pop()) {
    yield next;
    if (next === node || enter(next)) for (const child of next.children.toReversed()) pending.push(child);
  }
}

/** The statements at every depth, among other nodes. Faster than a whole walk. */
export function outsideExpressions(root: AstNode): AstNode[] {
  return [...descendants(root, ({ type }) => HOLDS_STATEMENTS.test(type))];
}

/** `a.b.c` as its parts, or undefined for any other expression. */
export function dottedPath(node: AstNode | undefined, text: string): string[] | undefined {
  if (node?.type === 'identifier') return [text.slice(node.start, node.end)];
  if (node?.type !== 'attribute') return undefined;
  const [object, attribute] = [
    dottedPath(field(node, 'object'), text),
    dottedPath(field(node, 'attribute'), text),
  ];
  return object && attribute && [...object, ...attribute];
}

/** What stands between the quotes of a string that has no placeholders. Escapes are left as written. */
export function plainString(node: AstNode | undefined, text: string): string | undefined {
  if (node?.type !== 'string' || node.children.some((child) => child.type === 'interpolation'))
    return undefined;
  return text.slice(node.children[0]?.end, node.children.at(-1)?.start);
}

/** The range inside a node's own round or square brackets. */
export function betweenBrackets({ children }: AstNode): { start: number; end: number } | undefined {
  const [open, close] = children.filter((child) => /^[[\]()]$/.test(child.type));
  return open && close && { start: open.end, end: close.start };
}

export function isDocstring(statement: AstNode | undefined): boolean {
  const [only, ...others] = statement?.type === 'expression_statement' ? statement.children : [];
  return others.length === 0 && (only?.type === 'string' || only?.type === 'concatenated_string');
}
