import { closure, unique } from '../../base/collections.js';
import { type Graph, type Node, type TestFunction, withHolders, withMembers } from '../graph/graph.js';

const NEVER_TESTS: readonly Node['kind'][] = ['value', 'script', 'statement'];

/** Adds what only the hidden tests use: their helpers and fixtures, and the classes and files that they leave empty. */
export function withOrphans(
  graph: Graph,
  hidden: ReadonlySet<Node>,
  hiddenTests: ReadonlySet<TestFunction>,
): Set<Node> {
  const hasVisibleTest = (node: Node): boolean =>
    withMembers(node).some(({ hosts }) => hosts.some((test) => !hiddenTests.has(test)));
  // A test that the project's settings deselect was never collected. We recognise it only because nothing uses it.
  const mayBeTest = (node: Node): boolean =>
    !hidden.has(node) && !NEVER_TESTS.includes(node.kind) && !node.implicit && node.users.length === 0;
  const isSpent = (parts: readonly Node[]): boolean =>
    !parts.some((part) => hasVisibleTest(part) || mayBeTest(part));

  const classes = unique([...hiddenTests].flatMap(({ holder }) => holder ?? []));
  const groups = unique(classes.flatMap(withHolders)).filter(({ isGroup }) => isGroup);
  const files = unique([...hiddenTests].map(({ file }) => file)).filter((file) =>
    graph.testsByFile.get(file)?.every((test) => hiddenTests.has(test)),
  );
  const emptied = [
    ...classes.filter((holder) => !holder.isGroup && !hasVisibleTest(holder) && isSpent(holder.members)),
    ...groups.filter((group) =>
      withMembers(group).every((each) => each.kind !== 'method' || hidden.has(each)),
    ),
  ];
  const trimmings = files
    .map((file) => graph.files.get(file) ?? [])
    .filter((nodes) => isSpent(nodes.filter((node) => !emptied.includes(node))))
    .flat();

  const isHelper = (node: Node): boolean =>
    node.role === 'test' &&
    node.removable &&
    !node.implicit &&
    !hasVisibleTest(node) &&
    isPrivateToTests(node);
  const partsOf = (node: Node): Node[] => [...node.members, ...setUpOf(graph, node)];
  const suspects = closure([...hidden, ...emptied, ...trimmings], (node) => [
    ...partsOf(node),
    ...node.uses.map((link) => link.node).filter(isHelper),
  ]);
  const isAdded = (node: Node): boolean => suspects.has(node) && !hidden.has(node);
  const needed = closure(
    [...suspects].filter((node) => isAdded(node) && node.users.some((link) => !suspects.has(link.node))),
    (node) => [...partsOf(node), ...node.uses.map((link) => link.node)].filter(isAdded),
  );
  return new Set([...suspects].filter((node) => !needed.has(node)));
}

/** The loose statements that go on building a value, as `app.config.update(...)` does `app`. */
function setUpOf({ codebase }: Graph, { kind, name, file, users }: Node): Node[] {
  const startsWithIt = ({ id }: Node): boolean =>
    codebase.outline(id).signatures.some((code) => /^[\w$]+(?=[.[])/.exec(code)?.[0] === name);
  return kind === 'value'
    ? users
        .map(({ node }) => node)
        .filter(
          (user) => user.kind === 'statement' && user.file === file && user.removable && startsWithIt(user),
        )
    : [];
}

/** The methods of a helper class are called on its instances, where the graph cannot see it. */
function isPrivateToTests({ holder }: Node): boolean {
  return !holder || holder.hosts.length > 0 || holder.isGroup === true;
}
