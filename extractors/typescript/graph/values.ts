import type { Node } from 'oxc-parser';
import { ITERATES } from '../syntax/references.js';
import { calleeOf, isClass, isFunction, keyOf, type NodeOf, pathOf, unwrap } from '../syntax/tree.js';
import { type Declaration, declare, type Namespace, type Piece, placeName, type Traits } from './symbols.js';

/** The language or a library calls these. */
const PROTOCOL =
  /^(constructor|toString|toJSON|valueOf|then|next|\[.*\]|_(read|write|writev|transform|flush|final|destroy)|component(Did|Will)\w+|\w+edCallback|ngOn\w+|onModule\w+)$/;

/** Declares what a piece makes, with the members that it holds. A helper of tests is all of a piece. */
export function declareValue(
  namespace: Namespace,
  holder: Declaration | undefined,
  name: string,
  piece: Piece,
  own: Partial<Traits> = {},
): Declaration {
  const traits = { ...traitsOf(piece.value, holder), ...own };
  if (holder && namespace.role === 'source') {
    if (/^[#_]/.test(name) && !PROTOCOL.test(name)) traits.visibility ??= 'private';
    // Any code may read a field.
    traits.implicit ??= PROTOCOL.test(name) || (traits.kind === 'value' && traits.visibility !== 'private');
  }
  const symbol = declare(namespace, holder, name, piece, traits);
  if (traits.kind === 'class' && piece.value && namespace.role === 'source')
    declareMembers(namespace, symbol, piece.value);
  return symbol;
}

function traitsOf(wrapped: Node | undefined, holder: Declaration | undefined): Traits {
  const value = wrapped && unwrap(wrapped);
  const callable = holder?.definition.role === 'source' ? 'method' : 'function';
  if (isFunction(value) || /^TS(DeclareFunction|EmptyBodyFunctionExpression)$/.test(value?.type ?? ''))
    return { kind: callable };
  if (isClass(value)) return { kind: 'class', decorated: (value.decorators?.length ?? 0) > 0 };
  switch (value?.type) {
    case 'TSInterfaceDeclaration':
      return { kind: 'type', noun: 'interface' };
    case 'TSTypeAliasDeclaration':
      return { kind: 'type' };
    case 'TSEnumDeclaration':
      return { kind: 'value', noun: 'enum' };
    case 'TSModuleDeclaration':
      return { kind: value.declare ? 'type' : 'value', noun: 'namespace' };
    case 'ObjectExpression':
      if (hasMethods(value)) return { kind: 'class', noun: 'object' };
      break;
    case 'CallExpression':
      if (wrapsFunction(value)) return { kind: callable, decorated: true };
  }
  return { kind: 'value', noun: holder ? 'property' : 'constant' };
}

function hasMethods({ properties }: NodeOf<'ObjectExpression'>): boolean {
  return properties.some((each) => each.type === 'Property' && isFunction(unwrap(each.value)));
}

/** As `memoize(() => …)` does. A method that is given a callback, such as `map`, makes something else. */
function wrapsFunction(call: NodeOf<'CallExpression'>): boolean {
  const [first] = call.arguments.map(unwrap);
  const path = pathOf(call.callee) ?? [];
  const isWrapper = path.length === 1 || /^(React|_|util)$/.test(path[0] ?? '');
  const holdsFunction = isFunction(first) || (first?.type === 'CallExpression' && wrapsFunction(first));
  return isWrapper && holdsFunction && !ITERATES.test(calleeOf(call));
}

export function declareMembers(namespace: Namespace, holder: Declaration, wrapped: Node): void {
  const value = unwrap(wrapped);
  const members = isClass(value)
    ? value.body.body
    : value.type === 'ObjectExpression'
      ? value.properties
      : [];
  for (const node of members) {
    const name = 'key' in node ? keyOf(node.key, node.computed) : undefined;
    if (!('key' in node) || name === undefined) {
      const piece = { node, value: 'value' in node ? (node.value ?? undefined) : undefined, names: [] };
      const computed = 'key' in node ? `[${namespace.module.source.slice(node.key)}]` : undefined;
      declareValue(namespace, holder, computed ?? placeName(namespace, node), piece, { implicit: true });
      continue;
    }
    const access = 'accessibility' in node ? node.accessibility : undefined;
    const constructs = isClass(value) && name === 'constructor';
    const isAccessor = 'kind' in node && (node.kind === 'get' || node.kind === 'set');
    const piece = { node, value: node.value ?? undefined, names: [node.key] };
    declareValue(namespace, holder, name, piece, {
      constructs,
      ...(isAccessor && { noun: 'property' }),
      ...(access === 'private' && !constructs && { visibility: 'private' }),
      ...('decorators' in node && node.decorators?.length ? { decorated: true } : {}),
    });
  }
}
