import type { Splice } from '../../shared/edit/source-text.js';
import { typeScopesOf } from './annotation-scopes.js';
import { isExports, readExports } from './exports.js';
import { factoryViews, withoutStatements } from './factories.js';
import { isImport, readImports } from './imports.js';
import { findReferences, type Reference, type ReferenceContext } from './references.js';
import { boundNames, functionScope, parameterNames, scriptScope } from './scope.js';
import type { PythonText } from './source-text.js';
import type { CodeStatement, Module, StatementBlock } from './statement.js';
import {
  type AstNode,
  betweenBrackets,
  dottedPath,
  field,
  isDocstring,
  namedChildren,
  outsideExpressions,
} from './tree.js';

interface Reader {
  source: PythonText;
  context: ReferenceContext;
  unread: readonly AstNode[];
  /** In an application's factory, the only statements that are read one by one. */
  views?: readonly AstNode[];
}

const MAIN_GUARD =
  /^\(?((?!.* or ).+ and )?(__name__\s*==\s*["']__main__["']|["']__main__["']\s*==\s*__name__)\)?$/;

/** Reduces a syntax tree to what the graph and the editor need. */
export function readModule(path: string, source: PythonText, root: AstNode): Module {
  const lazyAnnotations = root.children.some(
    (node) => node.type === 'future_import_statement' && source.slice(node).includes('annotations'),
  );
  const context: ReferenceContext = { scope: new Map(), moment: 'load', lazyAnnotations, inClass: false };
  const nodes = outsideExpressions(root);
  const unread = nodes.filter(({ type }) => type === 'unread');
  return {
    path,
    source,
    body: readBlock(root, -1, { source, context, unread }),
    unread: unread.map(({ row, endRow }) => [row, endRow]),
    typeScopes: nodes.flatMap((node) => typeScopesOf(node, source.text)),
  };
}

function readBlock(
  block: AstNode,
  headerRow: number,
  reader: Reader,
  guard?: StatementBlock['guard'],
): StatementBlock {
  const nodes = namedChildren(block);
  const statements: CodeStatement[] = [];
  for (const [index, node] of nodes.entries()) {
    const previous = statements.at(-1);
    const ownsLines =
      node.row > (nodes[index - 1]?.endRow ?? headerRow) &&
      node.endRow !== nodes[index + 1]?.row &&
      !reader.unread.some(({ start }) => node.start <= start && start < node.end);
    const lastRow = withTrailingComments(node, reader.source);

    if (
      isDocstring(node) &&
      previous?.kind === 'value' &&
      !previous.docstring &&
      node.row === previous.lastRow + 1
    ) {
      statements[statements.length - 1] = {
        ...previous,
        lastRow,
        docstring: range(node),
        ownsLines: previous.ownsLines && ownsLines,
      };
    } else {
      statements.push({ ...bareStatement(node), lastRow, ownsLines, ...readStatement(node, reader) });
    }
  }
  return { firstRow: headerRow + 1, statements, guard };
}

function bareStatement(node: AstNode): CodeStatement {
  return {
    kind: 'other',
    names: [],
    firstRow: node.row,
    lastRow: node.endRow,
    ownsLines: true,
    blocks: [],
    references: [],
    imports: [],
    listed: [],
    header: range(node),
    decorators: [],
    isAlias: false,
  };
}

function readStatement(node: AstNode, reader: Reader): Partial<CodeStatement> {
  const { source } = reader;
  const definition = field(node, 'definition') ?? node;
  const condition = field(node, 'condition');

  if (reader.views && !reader.views.includes(node)) return { kind: 'filler' };
  if (definition.type === 'function_definition') return readFunction(node, definition, reader);
  if (definition.type === 'class_definition') return readClass(node, definition, reader);
  if (isDocstring(node)) return { kind: 'docstring', docstring: range(node) };
  if (isImport(node)) {
    return { kind: 'import', imports: readImports(node, source.text), brackets: betweenBrackets(node) };
  }
  if (node.type === 'future_import_statement' || /^(pass|\.\.\.)$/.test(source.slice(node)))
    return { kind: 'filler' };
  if (condition && MAIN_GUARD.test(source.slice(condition)) && !field(node, 'alternative')) {
    const context: ReferenceContext = {
      ...reader.context,
      scope: scriptScope(node, source.text),
      moment: 'call',
    };
    return { kind: 'script', references: findReferences(node, source.text, context) };
  }
  if (node.type === 'if_statement' || node.type === 'try_statement') return readConditional(node, reader);
  if (node.type === 'type_alias_statement') return readTypeAlias(node, reader);
  if (isExports(node, source)) {
    return { kind: 'exports', ...readExports(node, source), references: references(node, reader) };
  }
  return readValue(node, reader) ?? { references: references(node, reader) };
}

function readHeader(node: AstNode, definition: AstNode, { source }: Reader): Partial<CodeStatement> {
  const [first] = namedChildren(field(definition, 'body'));
  return {
    names: boundNames(field(definition, 'name'), source.text),
    header: { start: node.start, end: colonOf(definition).end },
    docstring: first && isDocstring(first) ? range(first) : undefined,
    decorators: decoratorsOf(node).map((decorator) => source.slice(decorator).slice(1)),
  };
}

function readFunction(node: AstNode, definition: AstNode, reader: Reader): Partial<CodeStatement> {
  const body = namedChildren(field(definition, 'body'));
  const [before, first] = isDocstring(body[0]) ? [body[0], body[1]] : [colonOf(definition), body[0]];
  const fixtures = parameterNames(definition, reader.source.text).map(
    (name): Reference => ({ origin: 'fixture', path: [name], moment: 'call', inBody: false }),
  );
  const views = reader.context.inClass || reader.views ? [] : factoryViews(definition, reader.source.text);
  return {
    ...readHeader(node, definition, reader),
    kind: 'function',
    references: [...references(withoutStatements(node, views), reader), ...fixtures],
    blocks: views.length > 0 ? [readFactory(definition, { ...reader, views })] : [],
    code: first && { start: first.start, row: first.row, ownsLine: first.row !== before?.endRow },
  };
}

function readFactory(definition: AstNode, reader: Reader): StatementBlock {
  const scope = functionScope(definition, reader.context.scope, reader.source.text, false);
  const context: ReferenceContext = { ...reader.context, scope, moment: 'call' };
  return readBlock(field(definition, 'body') ?? definition, colonOf(definition).row, { ...reader, context });
}

function readClass(node: AstNode, definition: AstNode, reader: Reader): Partial<CodeStatement> {
  const body = field(definition, 'body') ?? definition;
  const inside = { ...reader, context: { ...reader.context, inClass: true } };
  const bases = namedChildren(field(definition, 'superclasses')).flatMap((base) => {
    const named = base.type === 'subscript' ? field(base, 'value') : base;
    const isPlain = named && dottedPath(named, reader.source.text);
    return [...references(base, reader), ...(isPlain ? references(named, reader, 'base') : [])];
  });
  const decorations = [...decoratorsOf(node), ...namedChildren(field(definition, 'type_parameters'))];
  return {
    ...readHeader(node, definition, reader),
    kind: 'class',
    references: [...bases, ...decorations.flatMap((decoration) => references(decoration, reader))],
    blocks: [readBlock(body, colonOf(definition).row, inside)],
  };
}

function readConditional(node: AstNode, reader: Reader): Partial<CodeStatement> {
  const clauses = [node, ...node.children.filter((child) => child.type.endsWith('_clause'))];
  const conditions = (clause: AstNode): AstNode[] =>
    namedChildren(clause).filter((child) => child.type !== 'block' && !child.type.endsWith('_clause'));
  const guardOf = (clause: AstNode): StatementBlock['guard'] => {
    if (clause.type === 'try_statement') return 'try';
    const isForTypes = conditions(clause).some((test) => reader.source.slice(test).endsWith('TYPE_CHECKING'));
    return isForTypes ? 'type-checking' : undefined;
  };
  return {
    kind: 'conditional',
    references: clauses.flatMap(conditions).flatMap((condition) => references(condition, reader)),
    blocks: clauses.flatMap((clause) =>
      clause.children
        .filter((child) => child.type === 'block')
        .map((block) => readBlock(block, colonOf(clause).row, reader, guardOf(clause))),
    ),
  };
}

function readValue(node: AstNode, reader: Reader): Partial<CodeStatement> | undefined {
  const { text } = reader.source;
  const names: string[] = [];
  const parts: AstNode[] = [];
  let value = node.type === 'expression_statement' ? node.children[0] : undefined;
  for (; value?.type === 'assignment'; value = field(value, 'right')) {
    const target = field(value, 'left');
    if (target?.type !== 'identifier') return undefined;
    names.push(...boundNames(target, text));
    parts.push(...value.children.filter((child) => child.field === 'type'));
  }
  if (names.length === 0) return undefined;
  // In `Alias = Union["Other"]`, a string names a type.
  const context = { ...reader.context, inAnnotation: value?.type === 'subscript' };
  return {
    kind: 'value',
    names,
    isAlias: dottedPath(value, text) !== undefined,
    references: [
      ...parts.flatMap((part) => references(part, reader)),
      ...(value ? findReferences(value, text, context) : []),
    ],
  };
}

function readTypeAlias(node: AstNode, reader: Reader): Partial<CodeStatement> {
  const [target] = namedChildren(node);
  const own = boundNames(target, reader.source.text).slice(0, 1);
  // `type(x).a = 1` looks the same to the grammar.
  const isReal = /^type\s+[\p{L}_]/u.test(reader.source.slice(node));
  if (!isReal) return { references: references(node, reader) };
  return { kind: 'value', names: own, references: references(node, reader, 'call') };
}

function references(node: AstNode, { source, context }: Reader, moment = context.moment): Reference[] {
  return findReferences(node, source.text, { ...context, moment });
}

/** Comments that are indented under a statement's last line are part of its body. */
function withTrailingComments(node: AstNode, source: PythonText): number {
  const depth = source.indentation(node.row).length;
  let last = node.endRow;
  for (let row = last + 1; row < source.rowCount; row++) {
    if (source.isComment(row) && source.indentation(row).length > depth) last = row;
    else if (!source.isBlank(row)) break;
  }
  return last;
}

function decoratorsOf(node: AstNode): AstNode[] {
  return node.children.filter((child) => child.type === 'decorator');
}

function colonOf(node: AstNode): AstNode {
  return node.children.find((child) => child.type === ':') ?? node;
}

function range({ start, end }: AstNode): Splice {
  return { start, end };
}
