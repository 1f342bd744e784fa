import { closure } from '../../base/collections.js';
import { type Graph, isCertain, type Node, type TestFunction, withMembers } from '../graph/graph.js';

/** The part of the suite that depends on some source definitions. */
export interface Reach {
  /** Definitions in test files that name them, directly or through one another. */
  tainted: Set<Node>;
  /** The tests that ran them, or that are tainted. */
  tests: Set<TestFunction>;
}

export function findReach(graph: Graph, removed: Iterable<Node>): Reach {
  const source = [...removed];
  const tainted = closure(source.flatMap(namingTests), spreadsTo);
  const tests = new Set([...tainted].flatMap(({ hosts }) => hosts));
  for (const node of source) {
    for (const test of node.ranBy) tests.add(test);
    // A test that did not pass left no full trace, so a matching attribute name counts as a use.
    const byName = node.users.filter(({ kind }) => kind === 'names').flatMap((link) => link.node.hosts);
    for (const test of byName)
      if (test.stableCases.length === 0 && test.location.kind === 'function') tests.add(test);
  }
  for (const node of tainted) {
    if (node.kind === 'statement') for (const test of graph.testsByFile.get(node.file) ?? []) tests.add(test);
  }
  return { tainted, tests };
}

/** The definitions in test files that cannot stay once this one is gone. */
export function spreadsTo(node: Node): Node[] {
  const holder = node.implicit && node.holder ? [node.holder] : [];
  return [...namingTests(node), ...withMembers(node), ...holder];
}

export function namingTests({ users }: Node): Node[] {
  return users.filter((link) => link.node.role === 'test' && isCertain(link)).map(({ node }) => node);
}
