import type { CodeLocation } from '../../seam/test-run.js';
import { boundNames } from './scope.js';
import type { Module } from './statement.js';
import { type AstNode, field, namedChildren } from './tree.js';

/** A type parameter or a type alias. Python evaluates it in a function of that name. */
export interface TypeScope {
  name: string;
  firstRow: number;
  lastRow: number;
}

/** Those that one statement declares. */
export function typeScopesOf(node: AstNode, text: string): TypeScope[] {
  const declared =
    node.type === 'type_alias_statement'
      ? field(node, 'left')
      : node.type.endsWith('_definition') && field(node, 'type_parameters');
  if (!declared) return [];
  const lastRow = node.type === 'type_alias_statement' ? node.endRow : declared.endRow;
  return namedChildren(declared)
    .flatMap((part) => boundNames(part, text))
    .map((name) => ({ name, firstRow: node.row, lastRow }));
}

/**
 * Whether traced code is a function that Python made up to evaluate types. It has the line of a definition,
 * but that it ran does not mean that the definition did.
 */
export function isAnnotationScope(module: Module, { name, line }: CodeLocation): boolean {
  const own = name.slice(name.lastIndexOf('.') + 1);
  if (own === '__annotate__' || own.startsWith('<generic parameters of ')) return true;
  return module.typeScopes.some(
    (scope) => scope.name === own && scope.firstRow < line && line <= scope.lastRow + 1,
  );
}
