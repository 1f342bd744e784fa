import type { Node } from 'oxc-parser';
import { groupBy } from '../../../base/collections.js';
import { declaresTests, findTestCalls, type TestCall } from '../instrument/test-calls.js';
import { contains, isFunction, unwrap } from '../syntax/tree.js';
import { declareNamed, declareStatements, isInert } from './statements.js';
import { type Declaration, declare, type Namespace, placeName } from './symbols.js';

const HOOK = /^(\w+\.)?((before|after|around)(Each|All)?|(suite)?(setup|teardown))\s*\(/i;

/**
 * Declares a test file. A group is a class, whose members are its tests, groups, hooks and helpers. `collected` has the
 * ids of the test functions that a run found, since only that shows whether a helper's call declares tests.
 */
export function declareTests(
  namespace: Namespace,
  collected: ReadonlySet<string>,
  defaultName: string,
): void {
  const { path, source, program } = namespace.module;
  const found = findTestCalls(path, source.text, program);
  const tests = found.filter(
    (call) => call.kind === 'test' && (collected.has(call.id) || declaresTests([call])),
  );
  const isReal = new Set(tests.flatMap(withGroups));
  const byGroup = groupBy(
    found.filter((call) => isReal.has(call)),
    ({ parent }) => parent,
  );

  /** Gives the tests in it, at any depth. */
  function declareBlock(statements: readonly Node[], call?: TestCall, group?: Declaration): Declaration[] {
    const calls = byGroup.get(call) ?? [];
    const own = new Set<Node>(calls.map(({ statement }) => statement));
    const holdsTests = (node: Node): boolean =>
      own.has(node) || calls.some(({ statement }) => contains(node, statement));
    const others = statements.filter((node) => !holdsTests(node));
    const isSetUp = (node: Node): boolean =>
      group ? !declareNamed(namespace, node, group) && !isInert(node) : HOOK.test(source.slice(node));
    const setUp = others.filter(isSetUp);
    if (!group)
      declareStatements(
        namespace,
        others.filter((node) => !setUp.includes(node)),
        defaultName,
      );
    const hooks = setUp.map((node) =>
      declare(
        namespace,
        group,
        placeName(namespace, node),
        { node, names: [] },
        { kind: 'value', implicit: true },
      ),
    );

    const held = calls.map((each) => ({ node: each.statement, tests: declareCall(each, group) }));
    for (const node of statements.filter((each) => !own.has(each) && holdsTests(each))) {
      const inside = held.filter((each) => contains(node, each.node));
      namespace.around.push({ node, tests: inside.flatMap((each) => each.tests) });
    }
    const all = held.flatMap((each) => each.tests);
    for (const hook of hooks) namespace.setUp.push({ hook, tests: all });
    return all;
  }

  function declareCall(call: TestCall, group: Declaration | undefined): Declaration[] {
    const callback = call.call.arguments.map(unwrap).findLast(isFunction);
    const piece = { node: call.statement, value: callback, names: [] };
    // Quoted, so that a title is never taken for a helper's name. A group and a test may have the same title too.
    const title = call.id.slice((call.parent?.id ?? path).length + 2);
    if (call.kind === 'test') {
      const test = declare(namespace, group, `"${title}"`, piece, { kind: group ? 'method' : 'function' });
      test.titles = call.titles;
      namespace.tests.set(call.id, test);
      return [test];
    }
    const inner = declare(namespace, group, `'${title}'`, piece, { kind: 'class', isGroup: true });
    const body = callback?.body ? [callback.body] : [];
    const inside = declareBlock(body[0]?.type === 'BlockStatement' ? body[0].body : body, call, inner);
    namespace.around.push({ node: call.statement, tests: inside });
    return inside;
  }

  declareBlock(program.body);
}

function withGroups(call: TestCall | undefined): TestCall[] {
  return call ? [call, ...withGroups(call.parent)] : [];
}
