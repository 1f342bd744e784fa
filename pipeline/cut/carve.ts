import type { TaskTrees } from '../../dataset/workspace.js';
import { applyEdits, type Tree } from '../../tree/tree.js';
import type { Graph, Node } from '../graph/graph.js';
import type { Candidate } from '../select/candidate.js';
import type { Hiding } from './hide.js';

/** Cuts a feature and its tests in one go, since an import may be left unused only by the two together. */
export function carve(
  { codebase }: Graph,
  source: Tree,
  { removed, stubs }: Candidate,
  hiding: Hiding,
): TaskTrees {
  const idsOf = (nodes: Iterable<Node>): Set<string> => new Set([...nodes].map(({ id }) => id));
  const edits = new Map([
    ...codebase.cut({ remove: idsOf([...removed, ...hiding.definitions]), stub: idsOf(stubs) }),
    ...[...hiding.files].map((file) => [file, null] as const),
  ]);
  const toSource = new Map([...edits].filter(([file]) => codebase.roleOf(file) !== 'test'));
  return { workspace: applyEdits(source, edits), withTests: applyEdits(source, toSource), solved: source };
}
