import type { Node } from 'oxc-parser';
import { childrenOf, isClass, isFunction, type NodeOf, withoutExport } from './tree.js';

export type Name = NodeOf<'Identifier'>;

/** The names that a parameter or a declarator binds. */
export function namesIn(pattern: Node | null | undefined): Name[] {
  switch (pattern?.type) {
    case 'Identifier':
      return [pattern];
    case 'ObjectPattern':
      return pattern.properties.flatMap(namesIn);
    case 'ArrayPattern':
      return pattern.elements.flatMap(namesIn);
    case 'Property':
      return namesIn(pattern.value);
    case 'AssignmentPattern':
      return namesIn(pattern.left);
    case 'RestElement':
      return namesIn(pattern.argument);
    case 'TSParameterProperty':
      return namesIn(pattern.parameter);
    default:
      return [];
  }
}

/** The names that are visible only inside a node. */
export function namesScopedTo(node: Node): Name[] {
  const generics = 'typeParameters' in node ? node.typeParameters : undefined;
  const types =
    generics?.type === 'TSTypeParameterDeclaration' ? generics.params.map(({ name }) => name) : [];
  if (isFunction(node)) {
    const own = node.type === 'FunctionExpression' ? namesIn(node.id) : [];
    return [...node.params.flatMap(namesIn), ...(node.body ? hoisted(node.body) : []), ...own, ...types];
  }
  if (isClass(node)) return [...(node.type === 'ClassExpression' ? namesIn(node.id) : []), ...types];
  switch (node.type) {
    case 'Program':
    case 'TSModuleBlock':
    case 'StaticBlock':
      return [...node.body.flatMap(declaredBy), ...node.body.flatMap(hoisted)];
    case 'BlockStatement':
      return node.body.filter((statement) => !isVar(statement)).flatMap(declaredBy);
    case 'SwitchStatement':
      return node.cases.flatMap(({ consequent }) => consequent.flatMap(declaredBy));
    case 'ForStatement':
      return node.init && !isVar(node.init) ? declaredBy(node.init) : [];
    case 'ForInStatement':
    case 'ForOfStatement':
      return isVar(node.left) ? [] : declaredBy(node.left);
    case 'CatchClause':
      return namesIn(node.param);
    default:
      return types;
  }
}

export function declaredBy(statement: Node): Name[] {
  const node = withoutExport(statement);
  if (node.type === 'VariableDeclaration') return node.declarations.flatMap(({ id }) => namesIn(id));
  if (node.type === 'ImportDeclaration') return node.specifiers.map(({ local }) => local);
  return /Declaration$|^TSDeclareFunction$/.test(node.type) && 'id' in node ? namesIn(node.id) : [];
}

function isVar(node: Node): boolean {
  return node.type === 'VariableDeclaration' && node.kind === 'var';
}

/** A `var` belongs to its function, however deep in blocks it stands. */
function hoisted(node: Node): Name[] {
  if (isVar(node)) return declaredBy(node);
  const holdsStatements = /Statement$|^(SwitchCase|CatchClause)$/.test(node.type);
  return holdsStatements && node.type !== 'ExpressionStatement' ? childrenOf(node).flatMap(hoisted) : [];
}
