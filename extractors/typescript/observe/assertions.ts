import type { Node } from 'oxc-parser';
import { isFunction, keyOf, type NodeOf, pathOf, textOf, unwrap } from '../syntax/tree.js';

/** What an assertion looks at, without what it expects. */
export interface Assertion {
  /** Undefined where there is nothing to look at, as in `t.plan(2)`. */
  subject: Node | undefined;
  /** The subject is a function that is to be called, or a promise that is to be awaited. */
  isCalled?: boolean;
  isAwaited?: boolean;
  /** The path from the subject to what is checked, such as `.length`. */
  ending?: string;
}

/** A request of SuperTest, up to its first `expect`, with the headers that are checked. */
export interface CheckedRequest {
  request: Node;
  headers: string[];
}

interface Link {
  name: string;
  call: NodeOf<'CallExpression'> | undefined;
  /** What comes before the dot. */
  object: Node;
}

/** Splits `expect(a).to.equal(b)` into `expect(a)` and its two links. */
function chainOf(wrapped: Node): { root: Node; links: Link[] } {
  const node = unwrap(wrapped);
  const member = node.type === 'CallExpression' ? unwrap(node.callee) : node;
  if (member.type !== 'MemberExpression') return { root: node, links: [] };
  const { root, links } = chainOf(member.object);
  const call = node.type === 'CallExpression' ? node : undefined;
  return {
    root,
    links: [...links, { name: keyOf(member.property, member.computed) ?? '', call, object: member.object }],
  };
}

/** `tools` are the names that belong to the runner or to an assertion library. */
export function readAssertion(wrapped: Node, tools: ReadonlySet<string>): Assertion | undefined {
  const node = unwrap(wrapped);
  if (node.type === 'AwaitExpression') return readAssertion(node.argument, tools);
  const { root, links } = chainOf(node);
  const words = links.map(({ name }) => name);
  const should = links.find(({ name }) => name === 'should');
  if (should) return { subject: should.object, isCalled: words.includes('throw') };

  const first = root.type === 'CallExpression' ? root : links.find(({ call }) => call)?.call;
  const callee = (first && pathOf(first.callee)) ?? [];
  if (!first || !tools.has(callee[0] ?? '')) return undefined;
  const [given, second] = first.arguments;
  const [name = ''] = callee.slice(-1);

  if (callee.includes('expect')) {
    if (name !== 'expect' && name !== 'soft') return { subject: undefined };
    const isAwaited = words.some((word) => /^(resolves|rejects|eventually|rejected(With)?)$/.test(word));
    const throws = words.some((word) => /^(toThrow|throw)/.test(word));
    const key = textOf(
      links.find(({ name }) => /^(toHaveProperty|property)$/.test(name))?.call?.arguments[0],
    );
    const ending = words.some((word) => /^to\w*Called/.test(word))
      ? '.mock.calls'
      : key && /^[A-Za-z_$][\w$.]*$/.test(key)
        ? `.${key}`
        : '';
    return { subject: given, isAwaited, ending, isCalled: isAwaited ? isFunction(given) : throws };
  }
  if (/^(mock|test|after|before)/.test(callee[1] ?? '') || /^(vi|jest)$/.test(callee[0] ?? ''))
    return undefined;
  if (/^(plan|end|done|diagnostic|timeout|slow)$/.test(name)) return { subject: undefined };
  const isAwaited = /reject/i.test(name);
  if (isAwaited || /throw/i.test(name))
    return { subject: given, isAwaited, isCalled: !isAwaited || isFunction(given) };
  return { subject: given?.type === 'Literal' && /equal|same/i.test(name) ? second : given };
}

export function readRequest(wrapped: Node): CheckedRequest | undefined {
  const node = unwrap(wrapped);
  if (node.type === 'AwaitExpression') return readRequest(node.argument);
  const { links } = chainOf(node);
  const first = links.findIndex(({ name, call }) => name === 'expect' && call);
  const checks = links.slice(first);
  if (first < 1 || !checks[0] || !checks.every(({ name }) => name === 'expect' || name === 'end'))
    return undefined;
  const headers = checks.flatMap(({ call }) => {
    const [name, value] = call?.arguments ?? [];
    return (value?.type === 'Literal' && textOf(name)?.toLowerCase()) || [];
  });
  return { request: checks[0].object, headers };
}
