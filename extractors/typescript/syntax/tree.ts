import { type Node, visitorKeys } from 'oxc-parser';

export type NodeOf<Type extends Node['type']> = Node extends infer Each
  ? Each extends { type: infer Own }
    ? Type extends Own
      ? Each
      : never
    : never
  : never;

export type FunctionNode = NodeOf<'FunctionDeclaration' | 'ArrowFunctionExpression'>;

export function childrenOf(node: Node): Node[] {
  const fields = node as unknown as Record<string, Node | (Node | null)[] | null | undefined>;
  const children: Node[] = [];
  for (const key of visitorKeys[node.type] ?? []) {
    const value = fields[key];
    if (!Array.isArray(value)) {
      if (value) children.push(value);
    } else for (const each of value) if (each) children.push(each);
  }
  return children;
}

/** Visits each node before its children, which are skipped if `visit` gives false. */
export function walk(root: Node, visit: (node: Node, parent: Node | undefined) => unknown): void {
  // A long chain of operators or calls would overflow the stack of a recursive walk.
  const pending: [Node, Node | undefined][] = [[root, undefined]];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [node, parent] = next;
    if (visit(node, parent) === false) continue;
    for (const child of childrenOf(node).reverse()) pending.push([child, node]);
  }
}

export function isFunction(node: Node | null | undefined): node is FunctionNode {
  return (
    node?.type === 'FunctionDeclaration' ||
    node?.type === 'FunctionExpression' ||
    node?.type === 'ArrowFunctionExpression'
  );
}

/** An expression without the parentheses and the assertions of type around it. */
export function unwrap(node: Node): Node {
  switch (node.type) {
    case 'ParenthesizedExpression':
    case 'TSAsExpression':
    case 'TSSatisfiesExpression':
    case 'TSNonNullExpression':
    case 'TSTypeAssertion':
    case 'TSInstantiationExpression':
    case 'ChainExpression':
      return unwrap(node.expression);
    default:
      return node;
  }
}

/** The value of a string, or of a template without fields. */
export function textOf(node: Node | null | undefined): string | undefined {
  if (node?.type === 'Literal') return typeof node.value === 'string' ? node.value : undefined;
  if (node?.type !== 'TemplateLiteral' || node.expressions.length > 0) return undefined;
  return node.quasis[0]?.value.cooked ?? undefined;
}

/** The name of a member or a property. A well-known symbol is written as `[Symbol.iterator]`. */
export function keyOf(key: Node, computed: boolean): string | undefined {
  if (key.type === 'PrivateIdentifier') return `#${key.name}`;
  if (key.type === 'Identifier' && !computed) return key.name;
  if (key.type === 'Literal' && typeof key.value === 'number') return String(key.value);
  const [object, name, ...rest] = pathOf(key) ?? [];
  return object === 'Symbol' && name && rest.length === 0 ? `[Symbol.${name}]` : textOf(key);
}

/** The names of `a.b.c`, which may start at `this` or `super`. */
export function pathOf(wrapped: Node): string[] | undefined {
  const node = unwrap(wrapped);
  if (node.type === 'Identifier' || node.type === 'JSXIdentifier') return [node.name];
  if (node.type === 'ThisExpression') return ['this'];
  if (node.type === 'Super') return ['super'];
  if (node.type !== 'MemberExpression') return undefined;
  const [object, key] = [pathOf(node.object), keyOf(node.property, node.computed)];
  return object && key !== undefined ? [...object, key] : undefined;
}

export interface Range {
  start: number;
  end: number;
}

export function contains(outer: Range, inner: Range): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

/** The nodes around one, nearest first. */
export function ancestorsOf(root: Node, target: Node): Node[] {
  if (root === target) return [];
  // Decorators may stand before the `export` that holds their class.
  const around = childrenOf(root).filter((child) => child.start < target.end && target.start < child.end);
  if (around.includes(target)) return [root];
  for (const child of around) {
    const path = ancestorsOf(child, target);
    if (path.length > 0) return [...path, root];
  }
  return [];
}

export function isClass(node: Node | null | undefined): node is NodeOf<'ClassDeclaration'> {
  return node?.type === 'ClassDeclaration' || node?.type === 'ClassExpression';
}

/** The declaration that an `export` holds, or else the statement itself. */
export function withoutExport(statement: Node): Node {
  const isExport =
    statement.type === 'ExportNamedDeclaration' || statement.type === 'ExportDefaultDeclaration';
  return (isExport && statement.declaration) || statement;
}

export function nameOf(node: Node | null | undefined): string | undefined {
  return node?.type === 'Identifier' ? node.name : textOf(node);
}

/** The last name of what a call calls. */
export function calleeOf(call: Node): string {
  if (call.type !== 'CallExpression' && call.type !== 'NewExpression') return '';
  const callee = unwrap(call.callee);
  return (
    (callee.type === 'MemberExpression' ? keyOf(callee.property, callee.computed) : nameOf(callee)) ?? ''
  );
}
