import type { TreeFile } from '../../../tree/tree.js';
import { codeLines } from '../graph/outline.js';
import { isImport, readImports } from '../syntax/imports.js';
import { readModule } from '../syntax/module.js';
import { SourceText } from '../syntax/source-text.js';
import { descendants, dottedPath, field, type Node, namedChildren, parse } from '../syntax/tree.js';

export type Binding =
  /** `parameters` has what a caller depends on: names, order, stars, and which have a default. */
  | { kind: 'function'; parameters: string }
  /** `origins` are its decorators and bases, which may bring members of their own. */
  | { kind: 'class'; origins: string }
  | { kind: 'import'; original: string }
  | { kind: 'value' };

/** A module, as far as solutions are compared by it. */
export interface Shape {
  /** By qualified name. A star import binds `*`. */
  names: Map<string, Binding>;
  codeLines: number;
  complexity: number;
}

/** Anyone may have written the file, and nothing that it holds may stall the grading. */
const MAX_FILE_BYTES = 1024 * 1024;

const DECISION =
  /^(function_definition|(if|for|while)_statement|(elif|except|case|if|for_in)_clause|conditional_expression|boolean_operator)$/;
const PROPERTY = /property$|\.(setter|deleter)$/;

/** Undefined for a file that cannot be parsed. A missing file is an empty one. */
export function readShape(path: string, file: TreeFile | undefined): Shape | undefined {
  if (file && (file.mode === 'symlink' || file.bytes.length > MAX_FILE_BYTES)) return undefined;
  const source = new SourceText(file?.bytes ?? Buffer.alloc(0));
  try {
    const root = parse(source.text);
    return (
      root && {
        names: new Map(bindings(root, '', source.text)),
        codeLines: codeLines(readModule(path, source, root)).size,
        complexity: [...descendants(root)].filter(({ type }) => DECISION.test(type)).length,
      }
    );
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

function* bindings(parent: Node, prefix: string, text: string): Generator<[string, Binding]> {
  const textOf = (node: Node | undefined): string => (node ? text.slice(node.start, node.end) : '');
  const decorators = parent.children.filter(({ type }) => type === 'decorator').map(textOf);

  for (const node of parent.children) {
    const name = prefix + textOf(field(node, 'name'));
    if (node.type === 'class_definition') {
      yield [name, { kind: 'class', origins: [...decorators, textOf(field(node, 'superclasses'))].join() }];
      yield* bindings(node, `${name}.`, text);
    } else if (node.type === 'function_definition') {
      if (prefix)
        for (const attribute of attributesSetIn(node, text)) yield [prefix + attribute, { kind: 'value' }];
      const isProperty = decorators.some((decorator) => PROPERTY.test(decorator));
      yield [name, isProperty ? { kind: 'value' } : { kind: 'function', parameters: parameters(node, text) }];
    } else if (isImport(node)) {
      for (const { local, name: original = local } of readImports(node, text))
        yield [prefix + local, { kind: 'import', original }];
    } else if (node.field === 'left' && /^(assignment|type_alias_statement)$/.test(parent.type)) {
      for (const target of descendants(node, ({ type }) => type !== 'attribute'))
        if (target.type === 'identifier' && node.type !== 'attribute')
          yield [prefix + textOf(target), { kind: 'value' }];
    } else yield* bindings(node, prefix, text);
  }
}

function attributesSetIn(method: Node, text: string): string[] {
  return [...descendants(method)].flatMap((node) => {
    const path = node.type === 'assignment' ? dottedPath(field(node, 'left'), text) : undefined;
    return path?.length === 2 && path[0] === 'self' ? path.slice(1) : [];
  });
}

function parameters(definition: Node, text: string): string {
  const each = namedChildren(field(definition, 'parameters')).map((parameter) => {
    const [name] = text.slice(parameter.start, parameter.end).split(/[\s:=]/, 1);
    return field(parameter, 'value') ? `${name}=…` : name;
  });
  return `(${each.join(', ')})`;
}
