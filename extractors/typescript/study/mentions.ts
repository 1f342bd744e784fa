import type { Node } from 'oxc-parser';
import type { Mention } from '../../seam/study.js';
import { isPrivateName } from '../graph/internals.js';
import type { Module } from '../syntax/module.js';
import { calleeOf, isFunction, keyOf, nameOf, pathOf, textOf, walk } from '../syntax/tree.js';
import { findChecked, findExpected } from './assertions.js';

type Found = [kind: Mention['kind'], value: string];

const SNAPSHOT = /^(toMatch(File)?Snapshot|matchSnapshot|toThrowErrorMatchingSnapshot)$/;
const TITLED = /^([xf]?(it|test|describe|context|specify)|suite)\b/;

/** The texts, numbers and names that a file spells out, each with its line. */
export function findMentions(module: Module): Mention[] {
  const { source, program } = module;
  const mentions = new Map<string, Mention>();
  const add = (node: Node, [kind, value]: Found): void => {
    const line = source.rowAt(node.start) + 1;
    if (value) mentions.set(`${line} ${kind} ${value}`, { line, kind, value });
  };
  const variables = new Set<string>();
  walk(program, (node, parent) => {
    if (node.type === 'VariableDeclarator' && node.init?.type !== 'ThisExpression')
      variables.add(nameOf(node.id) ?? '');
    const isTitle =
      parent?.type === 'CallExpression' &&
      parent.arguments[0] === node &&
      TITLED.test(source.slice(parent.callee));
    const isSpecifier =
      parent && (calleeOf(parent) === 'require' || ('source' in parent && parent.source === node));
    if (isTitle || isSpecifier || (parent?.type === 'ExpressionStatement' && node.type === 'Literal'))
      return false;
    for (const found of mentionsIn(node, parent, variables)) add(node, found);
    return true;
  });
  for (const [node, name] of findChecked(program)) add(node, ['checked', name]);
  for (const [node, text] of findExpected(program)) add(node, ['expected', text]);
  return [...mentions.values()].sort((a, b) => a.line - b.line);
}

function mentionsIn(node: Node, parent: Node | undefined, variables: ReadonlySet<string>): Found[] {
  const text = textOf(node);
  if (text !== undefined) return [['text', text]];
  switch (node.type) {
    case 'Literal':
      if (typeof node.value === 'number') return [['number', String(node.value)]];
      // A test's pattern for a message is mostly the message.
      return 'regex' in node &&
        parent &&
        /^(toThrow|toMatch|match|throws|rejects|expect)/.test(calleeOf(parent))
        ? plainRuns(node.regex.pattern).map((run) => ['text', run])
        : [];
    case 'TemplateLiteral': {
      const parts = node.quasis.map(({ value }) => value.cooked ?? value.raw);
      return [['template', parts.join('{}')], ...parts.map((part): Found => ['text', part])];
    }
    case 'CallExpression':
      return SNAPSHOT.test(calleeOf(node)) ||
        pathOf(node.callee)
          ?.join('.')
          .match(/assert\.(fileS|s)napshot$/)
        ? [['snapshot', calleeOf(node)]]
        : [];
    case 'JSXText':
      return [['text', node.value.replace(/\s+/g, ' ').trim()]];
    case 'Property':
      // An object's keys are data, though they need no quotes.
      return node.key.type === 'Identifier' && !node.computed && !node.method
        ? [[parent?.type === 'ObjectExpression' ? 'text' : 'attribute', node.key.name]]
        : [];
    case 'MemberExpression': {
      const name = keyOf(node.property, node.computed) ?? '';
      if (isPrivateName(name)) return [['private', name]];
      // A function that is assigned is a method, and a variable's property is seldom seen from outside.
      const isStored =
        parent?.type === 'AssignmentExpression' &&
        parent.left === node &&
        !isFunction(parent.right) &&
        !variables.has(pathOf(node)?.[0] ?? '');
      return [['attribute', name], ...(isStored ? [['stored', name] as Found] : [])];
    }
    default:
      return [];
  }
}

function plainRuns(pattern: string): string[] {
  return pattern
    .split(/\\\w[*+?]?|(?<!\\)(?:\[.*?\]|\{[\d,]+\}|[.^$*+?()|])/)
    .map((run) => run.replace(/\\(.)/g, '$1'));
}
