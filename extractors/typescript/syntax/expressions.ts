import type { Node } from 'oxc-parser';
import type { Expression } from '../../seam/codebase.js';
import { childrenOf, pathOf, textOf, unwrap, walk } from './tree.js';

const ACCESS = /^(Call|New|Member|Array|Object)Expression$/;
const COMPUTATION = /^(Binary|Conditional|ArrowFunction|Update)Expression$/;
const COMPARISON = /^([=!]==?|[<>]=?|in|instanceof)$/;

/** Whether a value holds nothing but literals. */
export function isData(wrapped: Node): boolean {
  const node = unwrap(wrapped);
  if (node.type === 'Literal') return !('regex' in node);
  if (node.type === 'Property') return !node.computed && isData(node.value);
  if (/^(Array|Object|Unary)Expression$/.test(node.type)) return childrenOf(node).every(isData);
  return textOf(node) !== undefined;
}

/** The expressions in some code, at every depth. `variables` are the names whose values differ from call to call. */
export function readExpressions(root: Node, text: string, variables: ReadonlySet<string>): Expression[] {
  function isConstant(wrapped: Node): boolean {
    const node = unwrap(wrapped);
    const [head] = pathOf(node) ?? [];
    if (head) return !variables.has(head) && head !== 'this';
    if (node.type === 'Property') return isConstant(node.value);
    const isCompound = ACCESS.test(node.type) || /^(Binary|Unary)Expression$/.test(node.type);
    return isCompound ? childrenOf(node).every(isConstant) : node.type === 'Literal' || isData(node);
  }
  function kindOf(node: Node, parent: Node | undefined): Expression['kind'] | undefined {
    const operator = 'operator' in node ? String(node.operator) : '';
    if (operator === '!' || operator === '&&' || operator === '||' || COMPARISON.test(operator))
      return 'condition';
    const isComputed = COMPUTATION.test(node.type) || operator === '??' || /.=$/.test(operator);
    if (!ACCESS.test(node.type) && !isComputed) return undefined;
    const isCall = node.type === 'CallExpression' || node.type === 'NewExpression';
    if (
      (isCall && pathOf(node.callee) && node.arguments.every(isConstant)) ||
      pathOf(node) ||
      isConstant(node)
    )
      return 'data';
    if (parent && 'test' in parent && parent.test === node) return 'condition';
    return isComputed ? 'computation' : 'access';
  }

  const expressions: Expression[] = [];
  walk(root, (node, parent) => {
    const kind = kindOf(node, parent);
    if (kind) expressions.push({ kind, code: text.slice(node.start, node.end) });
  });
  return expressions;
}
