import type { MutationKind } from '../../seam/mutation.js';
import type { SourceText } from '../../shared/edit/source-text.js';
import type { Replacement } from '../../shared/mutate/mutable-code.js';
import { type AstNode, field, namedChildren } from '../syntax/tree.js';

/** By the node type of the operator. */
const NEGATIONS: Readonly<Record<string, string>> = {
  '==': '!=',
  '!=': '==',
  is: 'is not',
  'is not': 'is',
  in: 'not in',
  'not in': 'in',
};
const BOUNDARIES: Readonly<Record<string, string>> = { '<': '<=', '<=': '<', '>': '>=', '>=': '>' };
const OPERATORS: Readonly<Record<string, string>> = {
  '+': '-',
  '-': '+',
  '*': '//',
  '/': '*',
  '//': '*',
  '%': '//',
  '**': '*',
  '<<': '>>',
  '>>': '<<',
  '&': '|',
  '|': '&',
  '^': '&',
  '+=': '-=',
  '-=': '+=',
  '*=': '//=',
  '/=': '*=',
  '//=': '*=',
  '|=': '&=',
  '&=': '|=',
  and: 'or',
  or: 'and',
};

/** The changes to a node itself, not to its children. */
export function changesTo(node: AstNode, source: SourceText): Replacement[] {
  switch (node.type) {
    case 'comparison_operator':
      return node.children.flatMap((child) =>
        replace(child, 'comparison', NEGATIONS[child.type] ?? BOUNDARIES[child.type]),
      );
    case 'binary_operator':
    case 'boolean_operator':
    case 'augmented_assignment': {
      const operator = field(node, 'operator');
      // No other operator takes text, so any test that ran the line would catch the change.
      if (node.type !== 'boolean_operator' && node.children.some(isText)) return [];
      return replace(operator, 'operator', OPERATORS[operator?.type ?? '']);
    }
    case 'not_operator':
      return replace(node, 'condition', `bool(${source.slice(field(node, 'argument') ?? node)})`);
    case 'if_statement':
    case 'elif_clause':
    case 'while_statement':
      return negate(field(node, 'condition'), source);
    case 'conditional_expression':
      return negate(namedChildren(node)[1], source);
    case 'if_clause':
      return negate(namedChildren(node)[0], source);
    case 'return_statement':
      return namedChildren(node).some(({ type }) => type !== 'none')
        ? replace(node, 'return', 'return None')
        : [];
    default:
      return replace(node, 'constant', otherConstant(node, source));
  }
}

/** Replaces a statement by `pass`. An assignment to a plain name stays: any test would fail without it. */
export function dropping(statement: AstNode): Replacement[] {
  const [first] = statement.children;
  const hasEffect =
    statement.type === 'expression_statement'
      ? first?.type !== 'assignment' || /^(attribute|subscript)$/.test(field(first, 'left')?.type ?? '')
      : /^(raise|break|continue|delete)_statement$/.test(statement.type);
  return hasEffect ? replace(statement, 'statement', 'pass') : [];
}

export function isText({ type }: AstNode): boolean {
  return type === 'string' || type === 'concatenated_string';
}

function negate(condition: AstNode | undefined, source: SourceText): Replacement[] {
  if (!condition) return [];
  // Other mutations already invert these.
  if (/^(not_operator|true|false)$/.test(condition.type)) return [];
  if (condition.children.some(({ type }) => type in NEGATIONS)) return [];
  return replace(condition, 'condition', `(not (${source.slice(condition)}))`);
}

function otherConstant(node: AstNode, source: SourceText): string | undefined {
  if (node.type === 'true') return 'False';
  if (node.type === 'false') return 'True';
  if (node.type === 'string') {
    const quote = source.slice(node.children[0] ?? node);
    return `${quote}XX${source.slice(node).slice(quote.length)}`;
  }
  if (node.type !== 'integer' && node.type !== 'float') return undefined;
  const digits = source.slice(node).replaceAll('_', '');
  if (/j$/i.test(digits)) return undefined;
  return node.type === 'integer' ? String(BigInt(digits) + 1n) : `(${digits} * 2 + 1)`;
}

function replace(node: AstNode | undefined, kind: MutationKind, text: string | undefined): Replacement[] {
  return node && text !== undefined ? [{ kind, start: node.start, end: node.end, text }] : [];
}
