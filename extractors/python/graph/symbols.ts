import type { Definition, DefinitionId } from '../../seam/codebase.js';
import type { Import } from '../syntax/imports.js';
import {
  allStatements,
  type CodeStatement,
  contentsOf,
  type Module,
  type StatementBlock,
} from '../syntax/statement.js';

/** A definition, with the statements that make it. */
export interface Declaration {
  definition: Definition;
  module: Module;
  statements: CodeStatement[];
  /** A class's members, or a factory's routes, by name. */
  members: Map<string, Declaration>;
}

/** A name that an import binds in a module. */
export interface ImportBinding {
  entry: Import;
  statement: CodeStatement;
  module: Module;
  /** Its failure is caught, or it is only for type checkers. */
  guarded: boolean;
}

/** The top-level names of a module. */
export interface Namespace {
  module: Module;
  symbols: Map<string, Declaration>;
  bindings: ImportBinding[];
  /** The names in `__all__`, if it has one that we can read. */
  listed: Set<string> | undefined;
}

export interface SymbolTable {
  namespaces: Map<string, Namespace>;
  symbols: Map<DefinitionId, Declaration>;
  /** The definition that each statement makes, or else the class whose body holds it. */
  owners: Map<CodeStatement, Declaration>;
}

interface Place {
  namespace: Namespace;
  role: Definition['role'];
  parent?: Declaration;
  /** The outermost `if` or `try` around it, within its class or module. */
  conditional?: CodeStatement;
  guarded: boolean;
}

export function buildSymbolTable(
  modules: Iterable<Module>,
  roleOf: (file: string) => Definition['role'],
): SymbolTable {
  const table: SymbolTable = { namespaces: new Map(), symbols: new Map(), owners: new Map() };
  for (const module of modules) {
    const namespace: Namespace = { module, symbols: new Map(), bindings: [], listed: listedNames(module) };
    table.namespaces.set(module.path, namespace);
    declareBlock(table, module.body, { namespace, role: roleOf(module.path), guarded: false });
  }
  return table;
}

function listedNames(module: Module): Set<string> | undefined {
  const names = [...allStatements(module.body)].flatMap(({ listed }) => listed.map(({ name }) => name));
  return names.length > 0 ? new Set(names) : undefined;
}

function declareBlock(table: SymbolTable, block: StatementBlock, outer: Place): void {
  const place = { ...outer, guarded: outer.guarded || block.guard !== undefined };
  const { namespace, parent, guarded } = place;
  for (const statement of block.statements) {
    if (parent) table.owners.set(statement, parent);
    for (const entry of statement.imports) {
      namespace.bindings.push({ entry, statement, module: namespace.module, guarded });
    }
    const isLoose = ['script', 'other', 'conditional'].includes(statement.kind) && !parent;
    const symbol = statement.names.length > 0 || isLoose ? declare(table, statement, place) : undefined;
    // The application that a test builds is all of a piece.
    if (symbol && statement.kind === 'function' && place.role === 'test') {
      for (const part of contentsOf(statement)) table.owners.set(part, symbol);
      continue;
    }
    const inner =
      statement.kind === 'class' || statement.kind === 'function'
        ? { ...place, parent: symbol, conditional: undefined }
        : { ...place, conditional: place.conditional ?? statement };
    for (const body of statement.blocks) declareBlock(table, body, inner);
  }
}

function declare(table: SymbolTable, statement: CodeStatement, place: Place): Declaration {
  const { namespace, parent } = place;
  const { module } = namespace;
  const scope = parent?.members ?? namespace.symbols;
  const own =
    statement.names[0] ?? (statement.kind === 'script' ? '__main__' : `<line ${statement.firstRow + 1}>`);
  const name = parent ? `${parent.definition.name}.${own}` : own;
  const id = `${module.path}::${name}`;

  const symbol: Declaration = table.symbols.get(id) ?? {
    module,
    statements: [],
    members: new Map(),
    definition: {
      id,
      file: module.path,
      name,
      kind: kindOf(statement, parent),
      ...(statement.decorators.some((each) => /\b(cached_)?property$/.test(each)) && { noun: 'property' }),
      parent: parent?.definition.id,
      role: place.role,
      lines: [],
      visibility: 'public',
      implicit: false,
      constructs: ['__init__', '__new__', '__post_init__'].includes(own),
      decorated: statement.decorators.length > 0,
      removable: true,
    },
  };
  symbol.statements.push(statement);
  symbol.definition.lines.push([statement.firstRow + 1, statement.lastRow + 1]);
  symbol.definition.removable &&= isRemovable(statement, place.conditional);
  table.symbols.set(id, symbol);
  table.owners.set(statement, symbol);

  for (const bound of statement.names) {
    const earlier = scope.get(bound) ?? symbol;
    // Two definitions that share a name cannot be told apart by their users.
    if (earlier !== symbol) earlier.definition.removable = symbol.definition.removable = false;
    scope.set(bound, earlier);
  }
  return symbol;
}

function kindOf({ kind }: CodeStatement, parent: Declaration | undefined): Definition['kind'] {
  if (kind === 'function') return parent?.definition.kind === 'class' ? 'method' : 'function';
  return kind === 'class' || kind === 'value' || kind === 'script' ? kind : 'statement';
}

/** One of several branches can lose a definition only if that leaves none empty, or all. */
function isRemovable(statement: CodeStatement, conditional: CodeStatement | undefined): boolean {
  if (!statement.ownsLines || statement.kind === 'conditional') return false;
  if (!conditional || conditional.blocks.length === 1) return true;
  return (
    statement.names.length > 0 &&
    (onlyBinds(conditional, statement.names[0]) ||
      bindsAlike(conditional) ||
      isImportFlag(conditional, statement))
  );
}

/** As `HAS_YAML` is, beside a guarded `import yaml`. */
function isImportFlag({ blocks }: CodeStatement, { names }: CodeStatement): boolean {
  const all = blocks.flatMap(({ statements }) => statements);
  return (
    blocks[0]?.guard === 'try' &&
    all.every(
      (each) => each.kind === 'import' || (each.kind === 'value' && each.names.join() === names.join()),
    )
  );
}

/** Each branch gives values to the same names, as for two platforms. */
function bindsAlike({ blocks }: CodeStatement): boolean {
  const isPlain = ({ kind, names, ownsLines }: CodeStatement): boolean =>
    kind === 'value' && names.length === 1 && ownsLines;
  const bound = blocks.map(({ statements }) =>
    statements
      .flatMap(({ names }) => names)
      .sort()
      .join(),
  );
  return (
    blocks.every(({ statements, guard }) => !guard && statements.every(isPlain)) && new Set(bound).size === 1
  );
}

function onlyBinds(statement: CodeStatement, name: string | undefined): boolean {
  if (statement.kind === 'conditional') {
    return statement.blocks.every((block) => block.statements.every((inner) => onlyBinds(inner, name)));
  }
  const bound = [...statement.names, ...statement.imports.map((entry) => entry.local)];
  return statement.kind === 'filler' || (bound.length > 0 && bound.every((other) => other === name));
}
