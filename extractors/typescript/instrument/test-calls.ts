import type { Node, Program } from 'oxc-parser';
import { escapeTitle, type TestId } from '../../../dataset/schema/test-id.js';
import { childrenOf, isFunction, type NodeOf, textOf, unwrap } from '../syntax/tree.js';

/** A call in a test file that may declare tests. Only a run shows whether it does. */
export interface TestCall {
  /** The id of its tests, without their cases. Calls that share one are pieces of one test function. */
  id: TestId;
  kind: 'group' | 'test';
  call: NodeOf<'CallExpression'>;
  /** The statement that it makes up, or else the body of an arrow function. */
  statement: Node;
  parent: TestCall | undefined;
  /** Its groups' titles and its own. Undefined where one is computed. */
  titles: (string | undefined)[];
}

const TEST = /^([xf]?it|x?test|x?specify)$/;
const GROUP = /^([xf]?describe|x?context|suite)$/;
const HOOK = /^((before|after)(Each|All)?|around(Each|All)|(suite)?(setup|teardown))$/i;
/** Some of these are moved to the top of their file, which needs them as they are written. */
const NEVER_TESTS = /^(vi|vitest|jest|mock|require|expect|assert|console|process|this|super)$/;

const MAX_NAME = 100;

/** In source order, each group before what it holds. */
export function findTestCalls(path: string, text: string, program: Program): TestCall[] {
  const source = (node: Node): string => text.slice(node.start, node.end);

  function inside(node: Node, parent: TestCall | undefined): TestCall[] {
    if (node.type === 'ExpressionStatement') return made(node, node.expression, parent);
    if (!/^(Program|SwitchCase|\w+Statement)$/.test(node.type)) return [];
    return childrenOf(node).flatMap((child) => inside(child, parent));
  }

  function inCallbacks(call: NodeOf<'CallExpression'>, parent: TestCall | undefined): TestCall[] {
    return [call.callee, ...call.arguments]
      .map(unwrap)
      .filter(isFunction)
      .flatMap(({ body }) => {
        if (!body) return [];
        return body.type === 'BlockStatement' ? inside(body, parent) : made(body, body, parent);
      });
  }

  function made(statement: Node, expression: Node, parent: TestCall | undefined): TestCall[] {
    const call = callIn(expression);
    if (!call) return [];
    const role = roleOf(call);
    if (role === 'none') return [];

    const [first] = call.arguments;
    const isTitled = role !== 'unknown' || (textOf(first) !== undefined && hasCallback(call));
    const title = isTitled ? textOf(first && unwrap(first)) : undefined;
    const written = isTitled && first && !isFunction(first) ? source(first).replace(/^`|`$/g, '') : undefined;
    const name = escapeTitle(title ?? (written ?? source(call)).replace(/\s+/g, ' ').slice(0, MAX_NAME));
    const id = `${parent?.id ?? path}::${name}`;
    const own = { id, call, statement, parent, titles: [...(parent?.titles ?? []), title] };
    if (role === 'test') return [{ ...own, kind: 'test' }];

    // A call with no title, such as `forEach`, only passes on what it holds.
    const group: TestCall | undefined = isTitled ? { ...own, kind: 'group' } : undefined;
    const held = inCallbacks(call, group ?? parent);
    const holdsTests = held.some((each) => roleOf(each.call) !== 'unknown');
    if (holdsTests || (role === 'group' && held.length > 0)) return group ? [group, ...held] : held;
    return [{ ...own, kind: 'test' }];
  }

  return inside(program, undefined);
}

/** Whether any of these calls is plainly a test or a group. */
export function declaresTests(calls: readonly TestCall[]): boolean {
  return calls.some(({ call }) => roleOf(call) !== 'unknown');
}

/** The names of the function that declares a plain test, such as `it` or `t.test`. */
export function testFunctionOf({ call }: TestCall): string[] | undefined {
  const names = namesOf(call.callee);
  const place = names.findIndex((name) => /^(it|test|specify)$/.test(name));
  return roleOf(call) === 'test' && place >= 0 && !names.includes('') ? names.slice(0, place + 1) : undefined;
}

function callIn(wrapped: Node): NodeOf<'CallExpression'> | undefined {
  const node = unwrap(wrapped);
  if (node.type === 'AwaitExpression') return callIn(node.argument);
  if (node.type === 'UnaryExpression' && node.operator === 'void') return callIn(node.argument);
  if (node.type !== 'CallExpression') return undefined;
  // Mocha's `it(…).timeout(5000)`.
  const callee = unwrap(node.callee);
  const isSetting =
    callee.type === 'MemberExpression' && /^(timeout|slow|retries)$/.test(namesOf(callee).at(-1) ?? '');
  return (isSetting && callIn(callee.object)) || node;
}

function hasCallback(call: NodeOf<'CallExpression'>): boolean {
  return call.arguments.map(unwrap).some(isFunction);
}

function roleOf(call: NodeOf<'CallExpression'>): 'test' | 'group' | 'none' | 'unknown' {
  const names = namesOf(call.callee);
  if (NEVER_TESTS.test(names[0] ?? '') || names.some((name) => HOOK.test(name) && hasCallback(call)))
    return 'none';
  if (names.some((name) => GROUP.test(name))) return 'group';
  // `pattern.test(text)` has no callback.
  const isTest = TEST.test(names[0] ?? '') || (names.some((name) => TEST.test(name)) && hasCallback(call));
  return isTest && names.at(-1) !== 'forEach' ? 'test' : 'unknown';
}

/** The names along a callee such as `test.skipIf(slow).each(table)`, or `(fast ? it : it.skip)`. */
function namesOf(wrapped: Node): string[] {
  const node = unwrap(wrapped);
  switch (node.type) {
    case 'Identifier':
      return [node.name];
    case 'ThisExpression':
      return ['this'];
    case 'MemberExpression':
      return [...namesOf(node.object), ...(node.computed ? [] : namesOf(node.property))];
    case 'CallExpression':
      return namesOf(node.callee);
    case 'TaggedTemplateExpression':
      return namesOf(node.tag);
    case 'ConditionalExpression':
      return namesOf(node.consequent);
    default:
      return [''];
  }
}
