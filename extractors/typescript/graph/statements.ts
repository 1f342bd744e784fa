import type { Node } from 'oxc-parser';
import { namesIn } from '../syntax/scopes.js';
import {
  calleeOf,
  isFunction,
  keyOf,
  nameOf,
  pathOf,
  textOf,
  unwrap,
  withoutExport,
} from '../syntax/tree.js';
import { addBinding, chainOf, exportedBy, leadOf, readBindings, readRequire } from './bindings.js';
import {
  type Declaration,
  declare,
  functionsIn,
  isBinding,
  type Namespace,
  type Piece,
  placeName,
  WHOLE,
} from './symbols.js';
import { declareMembers, declareValue } from './values.js';

const RUNS_AS_PROGRAM = /^if \(.*(require\.main|import\.meta\.(main|url)|module\.parent)/;

/** Declares what the statements of a file's top level make. `defaultName` is for a default export that has no name. */
export function declareStatements(
  namespace: Namespace,
  statements: readonly Node[],
  defaultName: string,
): void {
  // A function may be given members above the place where it is declared.
  const others = statements.filter(
    (statement) => !readBindings(namespace, statement) && !declareNamed(namespace, statement, undefined),
  );
  for (const statement of others) {
    const isRead =
      isInert(statement) ||
      declareExport(namespace, statement, defaultName) ||
      declareAssigned(namespace, statement);
    if (isRead) continue;
    const kind = RUNS_AS_PROGRAM.test(namespace.module.source.slice(statement)) ? 'script' : 'statement';
    declare(namespace, undefined, placeName(namespace, statement), { node: statement, names: [] }, { kind });
  }
}

/** Such as `'use strict'`. */
export function isInert(statement: Node): boolean {
  return (
    statement.type === 'EmptyStatement' ||
    (statement.type === 'ExpressionStatement' && statement.expression.type === 'Literal')
  );
}

/** Declares the names of a statement at the top level, or in a group of tests. Says whether it has any. */
export function declareNamed(namespace: Namespace, statement: Node, group: Declaration | undefined): boolean {
  const node = withoutExport(statement);
  const add = (piece: Piece, exported: readonly string[]): void => {
    const names = piece.names.flatMap((each) => nameOf(each) ?? []);
    const [name = placeName(namespace, piece.node)] = names;
    const symbol = declareValue(namespace, group, name, piece);
    if (group) return;
    for (const each of names) namespace.locals.set(each, symbol);
    const own = statement.type === 'ExportDefaultDeclaration' ? ['default'] : node === statement ? [] : names;
    for (const each of [...own, ...exported]) namespace.exports.set(each, symbol);
  };

  if (node.type === 'VariableDeclaration') {
    for (const declarator of node.declarations) {
      if (!group && node === statement && readRequire(namespace, declarator)) continue;
      const chain = declarator.init ? chainOf(declarator.init) : undefined;
      const value = declarator.id.type === 'Identifier' ? chain?.value : undefined;
      const piece = { node: node.declarations.length > 1 ? declarator : statement, value };
      add(
        { ...piece, names: namesIn(declarator.id) },
        chain?.targets.flatMap((each) => exportedBy(each) ?? []) ?? [],
      );
    }
    return true;
  }
  if (!/Declaration$|^TSDeclareFunction$/.test(node.type) || !('id' in node) || !node.id) return false;
  const isAmbient =
    node.type === 'TSModuleDeclaration' && (node.kind === 'global' || node.id.type === 'Literal');
  add({ node: statement, value: node, names: isAmbient ? [] : [node.id] }, []);
  return true;
}

/** `export default`, `export =`, and assignments to `module.exports` or to one of its members. */
function declareExport(namespace: Namespace, node: Node, defaultName: string): boolean {
  if (node.type === 'ExportDefaultDeclaration')
    return addExport(namespace, { node, value: node.declaration, names: [] }, ['default'], defaultName);
  if (node.type === 'TSExportAssignment')
    return addExport(namespace, { node, value: node.expression, names: [] }, [WHOLE], defaultName);
  if (node.type !== 'ExpressionStatement') return false;
  const { targets, value } = chainOf(node.expression);
  const exported = targets.flatMap((each) => exportedBy(each) ?? []);
  const names = targets.flatMap((each) => (exportedBy(each) === WHOLE ? [] : keyNodeOf(each)));
  return exported.length > 0 && addExport(namespace, { node, value, names }, exported, defaultName);
}

function addExport(
  namespace: Namespace,
  piece: Piece & { value: Node },
  exported: readonly string[],
  defaultName: string,
): true {
  const value = unwrap(piece.value);
  const lead = leadOf(value) ?? importedMember(namespace, value);
  const named = exported.findLast((each) => each !== WHOLE && each !== 'default');
  if (lead) {
    for (const each of new Set(exported))
      addBinding(namespace, { node: piece.node, exported: each, ...lead });
  } else if (
    named === undefined &&
    value.type === 'ObjectExpression' &&
    isExportList(namespace, value.properties)
  ) {
    namespace.exportLists.add(piece.node);
    for (const node of value.properties) {
      if (node.type === 'SpreadElement')
        addBinding(namespace, { node, exported: '*', path: [], ...leadOf(node.argument) });
      else
        addExport(
          namespace,
          { node, value: node.value, names: [node.key] },
          [keyOf(node.key, false) ?? ''],
          '',
        );
    }
  } else {
    const own = named ?? ('id' in value ? nameOf(value.id) : undefined) ?? defaultName;
    const name = named === undefined && namespace.locals.has(own) ? 'default' : own || 'default';
    const symbol = declareValue(namespace, undefined, name, piece);
    for (const each of exported) namespace.exports.set(each, symbol);
  }
  return true;
}

/** `a.b`, where `a` is imported. */
function importedMember({ locals }: Namespace, value: Node): { path: string[] } | undefined {
  const path = pathOf(value);
  const head = locals.get(path?.[0] ?? '');
  return path && head && isBinding(head) ? { path } : undefined;
}

/** An object with data in it is a thing of its own, unless it also hands on names and has no methods. */
function isExportList(namespace: Namespace, properties: readonly Node[]): boolean {
  const kinds = new Set(
    properties.map((node) => {
      if (node.type === 'SpreadElement') return leadOf(node.argument) ? 'name' : 'other';
      if (node.type !== 'Property' || node.computed || node.kind !== 'init') return 'other';
      if (leadOf(node.value) ?? importedMember(namespace, node.value)) return 'name';
      if (functionsIn(node.value).length === 0) return 'data';
      return node.value.type === 'ObjectExpression' ? 'other' : 'function';
    }),
  );
  return !kinds.has('other') && (!kinds.has('data') || (kinds.has('name') && !kinds.has('function')));
}

function keyNodeOf(target: Node): Node[] {
  const node = unwrap(target);
  return node.type === 'MemberExpression' ? [node.property] : [];
}

/** A member that a statement adds to something: `A.prototype.b = …`, `a.b = …` or `defineProperty(a, 'b', …)`. */
function declareAssigned(namespace: Namespace, node: Node): boolean {
  const assigned = node.type === 'ExpressionStatement' ? assignedBy(node.expression) : undefined;
  if (!assigned || (namespace.role === 'test' && !namespace.locals.has(assigned.object[0] ?? '')))
    return false;
  const { object, keys, names, value, isAccessor } = assigned;
  const [head = '', ...rest] = object;
  const target = namespace.locals.get(head);
  const holder = target && !isBinding(target) ? target : undefined;
  const name = keys.at(-1);
  const isPrototype = rest[0] === 'prototype' || name === 'prototype';
  if (rest.length > Number(rest[0] === 'prototype')) return false;

  if (holder && (namespace.role === 'test' || name === undefined || name === 'prototype')) {
    declare(namespace, undefined, holder.ownName, { node, names: [] }, holder.definition);
    if (namespace.role === 'test') return true;
    promote(namespace, holder, isPrototype);
    declareMembers(namespace, holder, value);
    return true;
  }
  if (name === undefined || namespace.role === 'test') return false;
  const isMethod = isFunction(unwrap(value)) || (isAccessor && functionsIn(value).length > 0);
  const traits = isMethod ? { kind: 'method' as const, noun: isAccessor ? 'property' : undefined } : {};
  if (!holder) {
    // What it extends is in another file.
    if (target && isMethod)
      declareValue(namespace, undefined, `${head}.${name}`, { node, value, names }, traits);
    return target !== undefined && isMethod;
  }
  if (isMethod || isPrototype) promote(namespace, holder, isPrototype);
  const member = declareValue(namespace, holder, name, { node, value, names }, traits);
  for (const key of keys) holder.members.set(key, member);
  return true;
}

interface Assigned {
  object: string[];
  /** None where all the members of `value` are added. */
  keys: string[];
  names: Node[];
  value: Node;
  isAccessor: boolean;
}

function assignedBy(expression: Node): Assigned | undefined {
  if (expression.type === 'CallExpression') {
    const [first, second, value] = expression.arguments;
    const [object, key] = [first && pathOf(first), textOf(second)];
    if (!object || !second) return undefined;
    if (/^define/.test(calleeOf(expression)) && key !== undefined && value)
      return { object, keys: [key], names: [second], value, isAccessor: true };
    const isMerge = pathOf(expression.callee)?.join('.') === 'Object.assign' && !value;
    return isMerge && second.type === 'ObjectExpression'
      ? { object, keys: [], names: [], value: second, isAccessor: false }
      : undefined;
  }
  const { targets, value } = chainOf(expression);
  const paths = targets.map((each) => pathOf(each) ?? []);
  const object = paths[0]?.slice(0, -1) ?? [];
  if (object.length === 0 || paths.some((path) => path.slice(0, -1).join() !== object.join()))
    return undefined;
  const keys = paths.flatMap((path) => path.slice(-1));
  return { object, keys, names: targets.flatMap(keyNodeOf), value, isAccessor: false };
}

/** A function with a prototype is a class, and its body the constructor. A value with methods is an object. */
function promote(namespace: Namespace, holder: Declaration, hasPrototype: boolean): void {
  const { definition, pieces } = holder;
  if (definition.kind === 'value') Object.assign(definition, { kind: 'class', noun: 'object' });
  if (definition.kind !== 'function' || !hasPrototype) return;
  definition.kind = 'class';
  for (const piece of pieces.filter(({ value }) => value && isFunction(unwrap(value))))
    declareValue(namespace, holder, 'constructor', { ...piece, names: [] }, { constructs: true });
}
