import { closure } from '../../base/collections.js';
import type { TaskTrees } from '../../dataset/files/task-trees.js';
import { applyEdits, type Edits, type Tree } from '../../tree/tree.js';
import { type Graph, type Node, type TestFunction, withHolders } from '../graph/graph.js';
import type { Candidate } from '../select/candidate.js';
import type { Hiding } from '../select/hide.js';

/** Cuts a feature and its tests in one go, since an import may be left unused only by the two together. */
export function carve(
  graph: Graph,
  source: Tree,
  { removed, stubs, unregistered = new Set(), templates }: Candidate,
  hiding: Hiding,
): TaskTrees {
  const { codebase } = graph;
  const edits = new Map([
    ...codebase.cut({
      remove: idsOf([...removed, ...hiding.definitions]),
      stub: idsOf(stubs),
      unregister: unregistered,
    }),
    ...[...hiding.files, ...(templates?.cut ?? []).map(({ file }) => file)].map(
      (file) => [file, null] as const,
    ),
  ]);
  const toSource = new Map([...edits].filter(([file]) => codebase.roleOf(file) !== 'test'));
  const rest = applyEdits(source, edits);
  const workspace = applyEdits(rest, dataEdits(graph, rest, hiding.tests));
  return { workspace, withTests: applyEdits(source, toSource), solved: source };
}

export interface Sample {
  hiding: Hiding;
  /** Hidden test functions. */
  sample: readonly string[];
}

/** The workspace with a few of the hidden tests back in place, and what they need. */
export function withSample(graph: Graph, { workspace, solved }: TaskTrees, { hiding, sample }: Sample): Tree {
  const tests = sample
    .flatMap((id) => graph.tests.get(id) ?? [])
    .filter(({ file }) => !hiding.files.has(file));
  const shown = closure(
    tests.flatMap(({ node, holder }) => [...withHolders(node), ...withHolders(holder)]),
    (node) => [
      ...[...node.members, ...node.uses.map((link) => link.node)].filter(
        (each) => each.role === 'test' && (each.hosts.length === 0 || each.kind === 'class'),
      ),
      ...(graph.files.get(node.file) ?? []).filter(({ implicit }) => implicit),
    ],
  );
  const hidden = [...hiding.definitions].filter((node) => !shown.has(node));
  const files = new Set([...shown].filter((node) => hiding.definitions.has(node)).map(({ file }) => file));
  if (files.size === 0) return workspace;
  const isSupport = (file: string): boolean =>
    !workspace.has(file) && graph.codebase.roleOf(file) === 'test' && !graph.testsByFile.has(file);
  const partly = applyEdits(solved, graph.codebase.cut({ remove: idsOf(hidden), stub: new Set() }));
  // All the data comes back, and then that of the tests which stay hidden goes again.
  const data = dataEdits(graph, workspace, hiding.tests);
  const restored = [...partly].filter(([file]) => files.has(file) || isSupport(file) || data.has(file));
  const rest = applyEdits(workspace, new Map(restored));
  return applyEdits(
    rest,
    dataEdits(
      graph,
      rest,
      hiding.tests.filter((test) => !tests.includes(test)),
    ),
  );
}

function dataEdits({ codebase, tests }: Graph, rest: Tree, hidden: readonly TestFunction[]): Edits {
  const isHidden = new Set(hidden);
  const visible = [...tests.values()].flatMap((test) => (isHidden.has(test) ? [] : test.cases));
  return codebase.hideData?.({ rest, hidden: hidden.flatMap(({ cases }) => cases), visible }) ?? new Map();
}

function idsOf(nodes: Iterable<Node>): Set<string> {
  return new Set([...nodes].map(({ id }) => id));
}
