import type { Node } from 'oxc-parser';
import { namesIn } from '../syntax/scopes.js';
import { isFunction, walk } from '../syntax/tree.js';

/** The names that a pattern such as `{ a, b: [c] }` binds. */
export function namesBoundBy(pattern: Node | null | undefined): string[] {
  return namesIn(pattern).map(({ name }) => name);
}

/** Every name that is declared anywhere within a node. */
export function namesDeclaredIn(root: Node): Set<string> {
  const names: string[] = [];
  walk(root, (node) => {
    if (isFunction(node)) names.push(...[node.id, ...node.params].flatMap(namesBoundBy));
    if (node.type === 'VariableDeclarator' || node.type === 'ClassDeclaration')
      names.push(...namesBoundBy(node.id));
    if (node.type === 'CatchClause') names.push(...namesBoundBy(node.param));
  });
  return new Set(names);
}

/** False for the name of a member or a key. */
export function isReference(node: Node, parent: Node | undefined): boolean {
  if (!parent || ('computed' in parent && parent.computed)) return true;
  if ('property' in parent && parent.property === node) return false;
  return !('key' in parent && parent.key === node && !('value' in parent && parent.value === node));
}
