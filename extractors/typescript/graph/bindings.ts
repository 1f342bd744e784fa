import type { Node } from 'oxc-parser';
import { keyOf, type NodeOf, nameOf, pathOf, textOf, unwrap } from '../syntax/tree.js';
import { type Binding, isBinding, type Namespace, STAR, WHOLE } from './symbols.js';

type Lead = Pick<Binding, 'specifier' | 'path'>;

export function addBinding(namespace: Namespace, fields: Omit<Binding, 'module'>): void {
  const binding = { ...fields, module: namespace.module };
  const local = nameOf(binding.local);
  namespace.bindings.push(binding);
  if (local !== undefined) namespace.locals.set(local, binding);
  if (binding.exported !== undefined && binding.exported !== STAR)
    namespace.exports.set(binding.exported, binding);
}

/** Reads a statement that only imports or exports names. Says whether it was one. */
export function readBindings(namespace: Namespace, statement: Node): boolean {
  const bindings = bindingsIn(statement);
  for (const binding of bindings ?? []) addBinding(namespace, binding);
  return bindings !== undefined;
}

function bindingsIn(node: Node): Omit<Binding, 'module'>[] | undefined {
  switch (node.type) {
    case 'ImportDeclaration': {
      const specifier = node.source.value;
      if (node.specifiers.length === 0) return [{ node, specifier, path: [] }];
      return node.specifiers.map((each) => {
        const name = each.type === 'ImportSpecifier' ? nameOf(each.imported) : 'default';
        const path = each.type === 'ImportNamespaceSpecifier' ? [] : [name ?? ''];
        return { node: each, local: each.local, specifier, path };
      });
    }
    case 'TSImportEqualsDeclaration': {
      const { moduleReference: target, id: local } = node;
      const isModule = target.type === 'TSExternalModuleReference';
      return isModule ? [{ node, local, specifier: target.expression.value, path: [] }] : undefined;
    }
    case 'ExportAllDeclaration':
      return [{ node, exported: nameOf(node.exported) ?? STAR, specifier: node.source.value, path: [] }];
    case 'ExportNamedDeclaration':
      if (node.declaration) return undefined;
      return node.specifiers.map((each) => ({
        node: each,
        exported: nameOf(each.exported) ?? '',
        specifier: node.source?.value,
        path: [nameOf(each.local) ?? ''],
      }));
    case 'ExpressionStatement': {
      const lead = required(node.expression);
      return lead && [{ node, ...lead }];
    }
    default:
      return undefined;
  }
}

/** Reads a declarator such as `{ a } = require('b')`, or `c = b.c` where `b` is imported. Says whether it was one. */
export function readRequire(namespace: Namespace, declarator: NodeOf<'VariableDeclarator'>): boolean {
  const { id, init } = declarator;
  const path = init ? pathOf(init) : undefined;
  const head = namespace.locals.get(path?.[0] ?? '');
  const lead = path && head && isBinding(head) ? { path } : init && required(init);
  if (!lead) return false;
  if (id.type === 'Identifier') {
    addBinding(namespace, { node: declarator, local: id, ...lead });
    return true;
  }
  const parts = (id.type === 'ObjectPattern' ? id.properties : []).map((node) => {
    if (node.type !== 'Property' || node.value.type !== 'Identifier') return undefined;
    const key = keyOf(node.key, node.computed);
    return key === undefined ? undefined : { ...lead, node, local: node.value, path: [...lead.path, key] };
  });
  if (parts.length === 0 || parts.includes(undefined)) return false;
  for (const part of parts) if (part) addBinding(namespace, { ...part, within: declarator });
  return true;
}

/** Where a value leads, if it is only a name or a `require`. */
export function leadOf(value: Node): Lead | undefined {
  const node = unwrap(value);
  return node.type === 'Identifier' ? { path: [node.name] } : required(node);
}

function required(wrapped: Node): Lead | undefined {
  const node = unwrap(wrapped);
  if (node.type === 'MemberExpression') {
    const [lead, key] = [required(node.object), keyOf(node.property, node.computed)];
    return lead && key !== undefined ? { ...lead, path: [...lead.path, key] } : undefined;
  }
  const isImport = node.type === 'AwaitExpression' && node.argument.type === 'ImportExpression';
  const isRequire = node.type === 'CallExpression' && nameOf(node.callee) === 'require';
  const specifier = textOf(
    isRequire
      ? node.arguments[0]
      : isImport
        ? (node.argument as NodeOf<'ImportExpression'>).source
        : undefined,
  );
  return specifier === undefined ? undefined : { specifier, path: [] };
}

/** What follows `exports` or `module.exports` in a path, if it starts with one of them. */
export function afterExports(path: readonly string[]): string[] | undefined {
  if (path[0] === 'exports') return path.slice(1);
  return path[0] === 'module' && path[1] === 'exports' ? path.slice(2) : undefined;
}

/** The name that an assignment to this target exports. */
export function exportedBy(target: Node): string | undefined {
  const rest = afterExports(pathOf(target) ?? []);
  return rest && rest.length <= 1 ? (rest[0] ?? WHOLE) : undefined;
}

/** `a = b = c` has the targets `a` and `b`, and the value `c`. */
export function chainOf(expression: Node): { targets: Node[]; value: Node } {
  const node = unwrap(expression);
  if (node.type !== 'AssignmentExpression' || node.operator !== '=')
    return { targets: [], value: expression };
  const { targets, value } = chainOf(node.right);
  return { targets: [node.left, ...targets], value };
}
