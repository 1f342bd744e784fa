import type { Node } from 'oxc-parser';
import type { MutationKind } from '../../seam/mutation.js';
import type { Splice } from '../../shared/edit/source-text.js';
import type { Replacement } from '../../shared/mutate/mutable-code.js';
import type { CodeText } from '../syntax/code-text.js';
import { nameOf, textOf, unwrap } from '../syntax/tree.js';

const NEGATIONS: Readonly<Record<string, string>> = { '==': '!=', '!=': '==', '===': '!==', '!==': '===' };
const BOUNDARIES: Readonly<Record<string, string>> = { '<': '<=', '<=': '<', '>': '>=', '>=': '>' };
const OPERATORS: Readonly<Record<string, string>> = {
  ...{ '+': '-', '-': '+', '*': '/', '/': '*', '%': '/', '**': '*' },
  ...{ '<<': '>>', '>>': '<<', '>>>': '<<', '&': '|', '|': '&', '^': '&' },
  ...{ '+=': '-=', '-=': '+=', '*=': '/=', '/=': '*=', '|=': '&=', '&=': '|=' },
  ...{ '&&': '||', '||': '&&', '??': '&&' },
};

/** The changes to a node itself, not to its children. */
export function changesTo(node: Node, parent: Node | undefined, source: CodeText): Replacement[] {
  switch (node.type) {
    case 'BinaryExpression':
    case 'LogicalExpression':
    case 'AssignmentExpression': {
      const start = source.nextCode(node.left.end);
      const place = { start, end: start + node.operator.length };
      const comparison = NEGATIONS[node.operator] ?? BOUNDARIES[node.operator];
      if (comparison) return replace(place, 'comparison', comparison);
      // Only `+` takes text, so any test that ran the line would catch the change.
      if (node.type !== 'LogicalExpression' && [node.left, node.right].some(isText)) return [];
      // `??` cannot stand beside `&&` without brackets.
      const isChained =
        node.operator === '??' && [node.left, parent].some((each) => each?.type === node.type);
      return isChained ? [] : replace(place, 'operator', OPERATORS[node.operator]);
    }
    case 'UnaryExpression':
      return node.operator === '!' ? replace(node, 'condition', `!${source.slice(node)}`) : [];
    case 'IfStatement':
    case 'WhileStatement':
    case 'ConditionalExpression':
      return negate(node.test, source);
    case 'ReturnStatement': {
      const { argument } = node;
      if (!argument || nameOf(argument) === 'undefined') return [];
      return replace({ start: node.start, end: argument.end }, 'return', 'return undefined');
    }
    default:
      return replace(node, 'constant', otherConstant(node, source));
  }
}

/** Replaces a statement by an empty one. An assignment to a plain name stays: most tests would fail without it. */
export function dropping(statement: Node, source: CodeText): Replacement[] {
  const expression = statement.type === 'ExpressionStatement' ? unwrap(statement.expression) : undefined;
  const isSuperCall = expression?.type === 'CallExpression' && expression.callee.type === 'Super';
  const isPlainAssignment =
    expression?.type === 'AssignmentExpression' &&
    expression.operator === '=' &&
    expression.left.type === 'Identifier';
  const hasEffect = expression
    ? !isSuperCall && !isPlainAssignment
    : /^(Throw|Break|Continue)Statement$/.test(statement.type);
  return hasEffect ? replace(source.rangeOf(statement), 'statement', ';') : [];
}

export function isText(node: Node): boolean {
  if (node.type === 'BinaryExpression')
    return node.operator === '+' && (isText(node.right) || isText(node.left));
  return node.type === 'TemplateLiteral' || textOf(node) !== undefined;
}

function negate(condition: Node, source: CodeText): Replacement[] {
  const node = unwrap(condition);
  // Other mutations already invert these.
  if (
    node.type === 'Literal' ||
    ('operator' in node && (node.operator === '!' || String(node.operator) in NEGATIONS))
  )
    return [];
  return replace(condition, 'condition', `!(${source.slice(condition)})`);
}

function otherConstant(node: Node, source: CodeText): string | undefined {
  if (isText(node) && node.type !== 'BinaryExpression') return source.slice(node).replace(/^./, '$&XX');
  if (node.type !== 'Literal') return undefined;
  if (typeof node.value === 'boolean') return String(!node.value);
  if (typeof node.value !== 'number') return undefined;
  return Number.isSafeInteger(node.value) ? String(node.value + 1) : `(${node.raw} * 2 + 1)`;
}

function replace({ start, end }: Splice, kind: MutationKind, text: string | undefined): Replacement[] {
  return text === undefined ? [] : [{ kind, start, end, text }];
}
