import type { Node } from 'oxc-parser';
import type { Definition, DefinitionId } from '../../seam/codebase.js';
import type { Module } from '../syntax/module.js';
import { type FunctionNode, isFunction, unwrap } from '../syntax/tree.js';

/** The name under which a module exports what `module.exports` is. */
export const WHOLE = '=';
/** The same, for all the names of another module. */
export const STAR = '*';

/** One place where a definition is written. */
export interface Piece {
  /** What a cut takes out: a statement, a declarator, or a member of a class or an object. */
  node: Node;
  /** The function, class, object or other value that it makes. */
  value?: Node | undefined;
  /** Where it spells the names that it gives. */
  names: Node[];
}

export interface Declaration {
  definition: Definition;
  ownName: string;
  module: Module;
  pieces: Piece[];
  holder: Declaration | undefined;
  members: Map<string, Declaration>;
  /** A test's, after those of its groups. */
  titles?: (string | undefined)[];
}

/** A name that only leads elsewhere: an import, an export, or both. */
export interface Binding {
  module: Module;
  /** What a cut takes out. */
  node: Node;
  /** The declarator, where it is one name of a pattern. */
  within?: Node;
  local?: Node;
  exported?: string;
  /** The module that `path` is looked up in. Without one, it starts at a name of its own module. */
  specifier?: string | undefined;
  path: string[];
}

export type Target = Declaration | Binding;

export function isBinding(target: Target): target is Binding {
  return 'path' in target;
}

export interface Namespace {
  module: Module;
  role: Definition['role'];
  /** With their members, each after its holder. */
  symbols: Map<DefinitionId, Declaration>;
  bindings: Binding[];
  locals: Map<string, Target>;
  exports: Map<string, Target>;
  /** Statements that hold nothing but a list of exports. */
  exportLists: Set<Node>;
  /** By the ids of their test functions. */
  tests: Map<string, Declaration>;
  /** Code that runs for several tests: a loop around them, or their group's header. */
  around: { node: Node; tests: Declaration[] }[];
  /** Each hook or other set-up, with the tests that follow it. */
  setUp: { hook: Declaration; tests: Declaration[] }[];
}

export function emptyNamespace(module: Module, role: Definition['role']): Namespace {
  const lists = { bindings: [], around: [], setUp: [], exportLists: new Set<Node>() };
  return {
    module,
    role,
    ...lists,
    symbols: new Map(),
    locals: new Map(),
    exports: new Map(),
    tests: new Map(),
  };
}

export type Traits = Pick<Definition, 'kind'> & Partial<Definition>;

/** Makes a definition, or adds a piece to the one that has the name already. */
export function declare(
  namespace: Namespace,
  holder: Declaration | undefined,
  ownName: string,
  piece: Piece,
  traits: Traits,
): Declaration {
  const { module, role, symbols } = namespace;
  const name = holder ? `${holder.definition.name}.${ownName}` : ownName;
  const id = `${module.path}::${name}`;
  const symbol: Declaration = symbols.get(id) ?? {
    ...{ ownName, module, holder, pieces: [], members: new Map() },
    definition: {
      ...{ id, file: module.path, name, parent: holder?.definition.id, role, lines: [] },
      ...{ visibility: 'public', implicit: false, constructs: false, decorated: false, removable: true },
      ...traits,
    },
  };
  // A type and a value may share a name.
  if (symbol.definition.kind === 'type' && traits.kind !== 'type')
    Object.assign(symbol.definition, { noun: undefined }, traits);
  symbol.pieces.push(piece);
  symbols.set(id, symbol);
  holder?.members.set(ownName, symbol);

  const { start, end } = module.source.extentOf(piece.node);
  const [first, last] = [module.source.rowAt(start) + 1, module.source.rowAt(end - 1) + 1];
  // A member may be written outside its holder, as an assignment to a prototype is.
  for (const { definition } of withHolders(symbol)) {
    if (definition.lines.some(([from, to]) => from <= first && last <= to)) break;
    definition.lines.push([first, last]);
    definition.lines.sort(([a], [b]) => a - b);
  }
  return symbol;
}

export function withHolders(symbol: Declaration | undefined): Declaration[] {
  return symbol ? [symbol, ...withHolders(symbol.holder)] : [];
}

/** The name of code that has none. */
export function placeName({ module: { source } }: Namespace, node: Node): string {
  const row = source.rowAt(node.start);
  const column = node.start - source.startOfRow(row);
  return `<line ${row + 1}${column > source.indentation(row).length ? `:${column + 1}` : ''}>`;
}

/** The functions that make up a definition: usually one, but two for a getter and a setter. */
export function functionsOf({ definition, pieces }: Declaration): FunctionNode[] {
  if (definition.kind !== 'function' && definition.kind !== 'method') return [];
  return pieces.flatMap(({ value }) => (value ? functionsIn(value) : []));
}

/** A function itself, the one that a call wraps, or the accessors in a property's descriptor. */
export function functionsIn(wrapped: Node): FunctionNode[] {
  const node = unwrap(wrapped);
  if (isFunction(node)) return node.body ? [node] : [];
  if (node.type === 'CallExpression') return node.arguments.flatMap(functionsIn).slice(0, 1);
  if (node.type !== 'ObjectExpression') return [];
  return node.properties.flatMap((each) =>
    each.type === 'Property' && isFunction(each.value) ? each.value : [],
  );
}
