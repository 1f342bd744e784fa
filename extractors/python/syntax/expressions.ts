import type { Expression } from '../../seam/codebase.js';
import { declaresOption } from './options.js';
import { COMPREHENSIONS } from './scope.js';
import { type AstNode, descendants, dottedPath, field, namedChildren } from './tree.js';

const LITERAL = /^(string|concatenated_string|integer|float|true|false|none|ellipsis)$/;
const TABLE = /^(list|tuple|set|dictionary|pair|expression_list|parenthesized_expression|argument_list)$/;
const ARITHMETIC = /^(binary|unary)_operator$/;
const ACCESS = /^(call|attribute|subscript|list|tuple|set|dictionary)$/;
const CONDITION = /^(comparison|not|boolean)_operator$/;
const COMPUTATION = /^(binary_operator|conditional_expression|lambda|augmented_assignment|named_expression)$/;

/** The expressions in some code, at every depth. `variables` are the names whose values differ from call to call. */
export function readExpressions(root: AstNode, text: string, variables: ReadonlySet<string>): Expression[] {
  function isConstant(node: AstNode | undefined): boolean {
    if (!node) return false;
    const [head] = dottedPath(node, text) ?? [];
    if (head) return !variables.has(head);
    if (node.type === 'keyword_argument') return isConstant(field(node, 'value'));
    if (node.type === 'attribute') return isConstant(field(node, 'object'));
    if (node.type === 'call' || TABLE.test(node.type) || ARITHMETIC.test(node.type))
      return namedChildren(node).every(isConstant);
    return LITERAL.test(node.type);
  }
  function kindOf(node: AstNode): Expression['kind'] | undefined {
    const { type } = node;
    if (CONDITION.test(type)) return 'condition';
    if (!ACCESS.test(type) && !COMPUTATION.test(type) && !COMPREHENSIONS.has(type)) return undefined;
    const isPlainCall = dottedPath(field(node, 'function'), text) && isConstant(field(node, 'arguments'));
    if (isPlainCall || dottedPath(node, text) || isConstant(node)) return 'data';
    if (node.field === 'condition') return 'condition';
    return ACCESS.test(type) ? 'access' : 'computation';
  }

  const nodes = [...descendants(root, (node) => !declaresOption(node, text))];
  return nodes.flatMap((node) => {
    const kind = node.named && !declaresOption(node, text) ? kindOf(node) : undefined;
    const code = text.slice(node.start, node.end);
    // As a call's only argument, a generator shares the call's brackets.
    return kind ? { kind, code: node.type === 'generator_expression' ? code.slice(1, -1) : code } : [];
  });
}
