import { type Import, isImport, readImports } from './imports.js';
import { type AstNode, descendants, field, namedChildren } from './tree.js';

/** What a name inside a function stands for. A name that is absent belongs to the module. */
export type Scope = ReadonlyMap<string, 'local' | 'self' | Import>;

export const COMPREHENSIONS = new Set([
  'list_comprehension',
  'set_comprehension',
  'dictionary_comprehension',
  'generator_expression',
]);
const OWN_SCOPE = new Set(['function_definition', 'class_definition', 'lambda']);

/** The scope inside a function or lambda. */
export function functionScope(node: AstNode, outer: Scope, text: string, isMethod: boolean): Scope {
  const scope = new Map(outer);
  const globals: string[] = [];
  const body = field(node, 'body');

  for (const inner of body ? descendants(body, (child) => !OWN_SCOPE.has(child.type)) : []) {
    if (isImport(inner)) for (const entry of readImports(inner, text)) scope.set(entry.local, entry);
    if (inner.type === 'global_statement')
      globals.push(...namedChildren(inner).flatMap((name) => boundNames(name, text)));
    for (const name of boundNames(bindingTarget(inner), text)) {
      if (typeof scope.get(name) !== 'object') scope.set(name, 'local');
    }
  }
  parameterNames(node, text).forEach((name, index) => {
    scope.set(name, isMethod && index === 0 ? 'self' : 'local');
  });
  for (const name of globals) scope.delete(name);
  return scope;
}

/** The scope inside the `__main__` guard, whose own imports stand in for the module's. */
export function scriptScope(node: AstNode, text: string): Scope {
  const imports = namedChildren(field(node, 'consequence')).filter(isImport);
  return new Map(imports.flatMap((each) => readImports(each, text)).map((entry) => [entry.local, entry]));
}

export function comprehensionScope(node: AstNode, outer: Scope, text: string): Scope {
  const names = node.children.flatMap((clause) =>
    clause.type === 'for_in_clause' ? boundNames(field(clause, 'left'), text) : [],
  );
  return new Map([...outer, ...names.map((name) => [name, 'local'] as const)]);
}

export function parameterNames(definition: AstNode, text: string): string[] {
  return namedChildren(field(definition, 'parameters')).flatMap((parameter) =>
    boundNames(parameter.type.endsWith('parameter') ? parameter.children[0] : parameter, text),
  );
}

/** The names that an assignment to a target binds: none for an attribute or an item. */
export function boundNames(target: AstNode | undefined, text: string): string[] {
  if (!target || target.type === 'attribute' || target.type === 'subscript') return [];
  if (target.type === 'identifier') return [text.slice(target.start, target.end)];
  return namedChildren(target).flatMap((part) => boundNames(part, text));
}

function bindingTarget(node: AstNode): AstNode | undefined {
  switch (node.type) {
    case 'assignment':
    case 'augmented_assignment':
    case 'for_statement':
      return field(node, 'left');
    case 'named_expression':
    case 'function_definition':
    case 'class_definition':
      return field(node, 'name');
    case 'as_pattern_target':
      return node;
    default:
      return undefined;
  }
}
