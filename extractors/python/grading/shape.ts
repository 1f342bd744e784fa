import type { Node as SyntaxNode } from 'web-tree-sitter';
import type { TreeFile } from '../../../tree/tree.js';
import type { ModuleShape, NameKind, ShapeReader } from '../../shared/grading/review.js';
import { withSyntaxTree } from '../syntax/parser.js';
import { respell } from '../syntax/respell.js';
import { PythonText } from '../syntax/source-text.js';

// This asks the parser for the few nodes that it needs. Reading a module whole, as extraction does, would
// cost as much as a small suite's run.

/** Anyone may have written the file, and nothing that it holds may stall the grading. */
export const MAX_FILE_BYTES = 1024 * 1024;

const DECISIONS = [
  ...['function_definition', 'if_statement', 'for_statement', 'while_statement'],
  ...['elif_clause', 'except_clause', 'case_clause', 'if_clause', 'for_in_clause'],
  ...['conditional_expression', 'boolean_operator'],
];
/** What may hold a definition without starting a scope. */
const COMPOUND = /^(block|decorated_definition|assignment|(expression|if|try|with)_statement|\w+_clause)$/;
const PROPERTY = /property$|\.(setter|deleter)$/;

export const shapeReader: ShapeReader = {
  isSource: (path) => path.endsWith('.py'),
  isIndex: (path) => /(^|\/)__init__\.py$/.test(path),
  readShape,
};

export function readShape(file: TreeFile | undefined): ModuleShape | undefined {
  if (file && (file.mode === 'symlink' || file.bytes.length > MAX_FILE_BYTES)) return undefined;
  const source = new PythonText(file?.bytes ?? Buffer.alloc(0));
  const read = (root: SyntaxNode): ModuleShape | undefined =>
    root.hasError ? undefined : shapeOf(root, source);
  try {
    return withSyntaxTree(source.text, read) ?? withSyntaxTree(respell(source.text), read);
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

function shapeOf(root: SyntaxNode, source: PythonText): ModuleShape {
  return {
    names: new Map(bindings(root, '')),
    codeLines: countCodeLines(root, source),
    complexity: root.descendantsOfType(DECISIONS).length,
  };
}

function countCodeLines(root: SyntaxNode, source: PythonText): number {
  const rows = new Set(Array(source.rowCount).keys());
  for (const { parent, startIndex, endIndex } of root.descendantsOfType('string')) {
    if (parent?.type !== 'expression_statement') continue;
    for (let row = source.rowAt(startIndex); row <= source.rowAt(endIndex); row++) rows.delete(row);
  }
  return [...rows].filter((row) => !source.isBlank(row) && !source.isComment(row)).length;
}

function* bindings(parent: SyntaxNode | null, prefix: string): Generator<[string, NameKind]> {
  const children = parent?.namedChildren ?? [];
  const decorators = children.filter(({ type }) => type === 'decorator').map(({ text }) => text);

  for (const node of children) {
    const textOf = (field: string): string => node.childForFieldName(field)?.text ?? '';
    if (node.type === 'class_definition') {
      const name = prefix + textOf('name');
      yield [name, { kind: 'class', origins: [...decorators, textOf('superclasses')].join() }];
      yield* bindings(node.childForFieldName('body'), `${name}.`);
    } else if (node.type === 'function_definition') {
      const attributes = prefix ? node.text.matchAll(/\bself\.(\w+)\s*(?::[^=\n]+)?=(?!=)/g) : [];
      for (const [, attribute] of attributes) yield [prefix + attribute, { kind: 'value' }];
      const isProperty = decorators.some((decorator) => PROPERTY.test(decorator));
      yield [
        prefix + textOf('name'),
        isProperty ? { kind: 'value' } : { kind: 'function', parameters: parameters(node) },
      ];
    } else if (/^import(_from)?_statement$/.test(node.type)) {
      for (const [local, original] of imported(node)) yield [prefix + local, { kind: 'import', original }];
    } else if (node.type === 'assignment' || node.type === 'type_alias_statement') {
      for (const [name] of textOf('left').matchAll(/[\p{ID_Continue}.]+/gu))
        yield [prefix + name, { kind: 'value' }];
    }
    if (COMPOUND.test(node.type)) yield* bindings(node, prefix);
  }
}

function imported(statement: SyntaxNode): [local: string, original: string][] {
  if (statement.lastNamedChild?.type === 'wildcard_import') return [['*', '*']];
  return statement.childrenForFieldName('name').map(({ text }) => {
    const [original = '', local = original] = text.split(/\s+as\s+/);
    return [local, original];
  });
}

function parameters(definition: SyntaxNode): string {
  const each = (definition.childForFieldName('parameters')?.namedChildren ?? [])
    .filter(({ type }) => type !== 'comment')
    .map(({ type, text }) => text.split(/[\s:=]/, 1)[0] + (type.endsWith('default_parameter') ? '=…' : ''));
  return `(${each.join(', ')})`;
}
