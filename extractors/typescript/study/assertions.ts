import type { Node, Program } from 'oxc-parser';
import { namesIn } from '../syntax/scopes.js';
import {
  calleeOf,
  childrenOf,
  isFunction,
  keyOf,
  nameOf,
  pathOf,
  textOf,
  unwrap,
  walk,
} from '../syntax/tree.js';

const EQUALS =
  /^(to(Be|(Strict)?Equal|(Throw\w*)?(Match|Matching)InlineSnapshot)|(deep)?(strict)?equals?|eql|same|is)$/i;
/** These give back what they are given, in another form. */
const WRAPPERS = /^(String|Number|Boolean|Array|Object|JSON|Promise|Math)$/;

/** The names whose results assertions look at. In `box = new Box(item())` and `expect(box.size)`, `item` is not one. */
export function findChecked(program: Program): [Node, string][] {
  const values = new Map<string, Node[]>();
  const checked: [Node, string][] = [];
  walk(program, (node) => {
    const [target, value] =
      node.type === 'VariableDeclarator'
        ? [node.id, node.init]
        : node.type === 'AssignmentExpression'
          ? [node.left, node.right]
          : [];
    // A helper of the tests gives what its body does.
    if (node.type === 'FunctionDeclaration' && node.id) values.set(node.id.name, [node]);
    for (const { name } of value ? namesIn(target) : [])
      values.set(name, [...(values.get(name) ?? []), value as Node]);
  });
  walk(program, (node) => {
    const pending = subjectsOf(node);
    const seen = new Set<string>();
    for (const subject of pending) {
      for (const name of rootsOf(subject).filter((each) => !seen.has(each))) {
        seen.add(name);
        checked.push([node, name]);
        // Tests reuse their variables' names, and the nearest one before is meant.
        const all = values.get(name) ?? [];
        pending.push(...[all.findLast(({ start }) => start < subject.start) ?? all[0] ?? []].flat());
      }
    }
  });
  return checked;
}

function subjectsOf(node: Node): Node[] {
  if (node.type !== 'CallExpression') return [];
  const path = pathOf(node.callee) ?? [];
  const isAssertion =
    path.includes('assert') ||
    (path[0] === 'expect' && path.length === 1) ||
    (path[0] === 't' && path[1] !== 'test');
  return isAssertion ? node.arguments.slice(0, 1) : [];
}

function rootsOf(wrapped: Node): string[] {
  const node = unwrap(wrapped);
  if (isFunction(node)) return node.body ? rootsOf(node.body) : [];
  switch (node.type) {
    case 'Identifier':
      return [node.name];
    case 'MemberExpression':
      return [keyOf(node.property, node.computed) ?? '', ...rootsOf(node.object)];
    case 'CallExpression':
    case 'NewExpression':
      return rootsOf((WRAPPERS.test(pathOf(node.callee)?.[0] ?? '') && node.arguments[0]) || node.callee);
    case 'BlockStatement':
      return node.body.slice(-1).flatMap(rootsOf);
    case 'Property':
      return rootsOf(node.value);
    default:
      return childrenOf(node).flatMap(rootsOf);
  }
}

/** Texts that a result must equal, as opposed to those that are fed in. */
export function findExpected(program: Program): [Node, string][] {
  const sides: Node[] = [];
  walk(program, (node) => {
    if (node.type === 'CallExpression' && EQUALS.test(calleeOf(node)))
      sides.push(...node.arguments.slice(0, 2));
    if (node.type === 'VariableDeclarator' && node.init && /expect|golden/i.test(nameOf(node.id) ?? ''))
      sides.push(node.init);
  });
  return sides.map((side) => [side, spelledOut(side).join('')]);
}

function spelledOut(node: Node): string[] {
  const text = textOf(node);
  if (text !== undefined) return [text];
  if (node.type === 'TemplateElement') return [node.value.raw];
  const isComputed = node.type === 'CallExpression' && !/^(join|dedent|trim\w*)$/.test(calleeOf(node));
  return isComputed ? [] : childrenOf(node).flatMap(spelledOut);
}
