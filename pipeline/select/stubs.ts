import { closure } from '../../base/collections.js';
import type { RegistrationEntry } from '../../extractors/seam/codebase.js';
import { type Graph, isCallable, type Link, type Node, withHolders } from '../graph/graph.js';

/** The removed definitions whose names must stay, because an import would fail without them. Entries in `tables` go. */
export function findStubs(
  removed: ReadonlySet<Node>,
  learnt: ReadonlySet<Node>,
  tables: ReadonlyMap<Node, readonly RegistrationEntry[]>,
): Set<Node> {
  const losesIt = (user: Node, node: Node): boolean =>
    removed.has(user) || (tables.get(node) ?? []).some(({ holder }) => holder === user.id);
  const isNeeded = (node: Node): boolean =>
    learnt.has(node) ||
    node.users.some(
      (link) => link.neededAtImport && link.node.role === 'source' && !losesIt(link.node, node),
    );
  // A stub keeps its header, and with it its bases, decorators and defaults.
  return closure([...removed].filter(isNeeded), (stub) =>
    [...withHolders(stub), ...stub.uses.filter(isEvaluated).map(({ node }) => node)].filter((node) =>
      removed.has(node),
    ),
  );
}

/** The removed functions that run while a `file` that stays is being imported. An empty shell cannot stand in for them. */
export function findRunAtImport(
  graph: Graph,
  removed: ReadonlySet<Node>,
  stubs: ReadonlySet<Node>,
): { node: Node; file: string }[] {
  const startsIt = (node: Node): boolean => !stubs.has(node) && node.uses.some(isEvaluated);
  const explained = new Set([...removed].filter(startsIt).map(({ file }) => file));
  return [...removed].filter(isCallable).flatMap((node) => {
    const file = [...node.ranOnImportOf].find(
      (importer) =>
        graph.codebase.roleOf(importer) === 'source' && (stubs.has(node) || !explained.has(importer)),
    );
    return file ? { node, file } : [];
  });
}

function isEvaluated({ kind }: Link): boolean {
  return kind === 'loads' || kind === 'inherits' || kind === 'aliases';
}
