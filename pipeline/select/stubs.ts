import { closure } from '../../base/collections.js';
import type { RegistrationEntry } from '../../extractors/seam/codebase.js';
import { type Graph, isCallable, type Link, type Node, withHolders } from '../graph/graph.js';
import { type Refusal, refuse } from './refusal.js';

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

/** An empty shell cannot stand in for code that runs while the rest of the project is being imported. */
export function checkImports(
  graph: Graph,
  removed: ReadonlySet<Node>,
  stubs: ReadonlySet<Node>,
): Refusal | undefined {
  const startsIt = (node: Node): boolean => !stubs.has(node) && node.uses.some(isEvaluated);
  const explained = new Set([...removed].filter(startsIt).map(({ file }) => file));
  for (const node of [...removed].filter(isCallable)) {
    const file = [...node.ranOnImportOf].find(
      (importer) =>
        graph.codebase.roleOf(importer) === 'source' && (stubs.has(node) || !explained.has(importer)),
    );
    if (file) return refuse('needed-at-import', `importing ${file} runs ${node.name}`);
  }
  return undefined;
}

function isEvaluated({ kind }: Link): boolean {
  return kind === 'loads' || kind === 'inherits' || kind === 'aliases';
}
