import type { RegistrationEntry } from '../../extractors/seam/codebase.js';
import type { EntryPoint } from '../graph/entry-points.js';
import type { Graph, Node } from '../graph/graph.js';
import type { Subjects } from '../graph/subjects.js';

/** The entries that register a route or a command in tables that stay. */
export function entriesOf(
  { nodes }: Graph,
  { registrations }: EntryPoint,
  removed: ReadonlySet<Node>,
): RegistrationEntry[] {
  return registrations
    .flatMap(({ entry }) => entry ?? [])
    .filter(({ holder }) => !isAmong(nodes.get(holder), removed));
}

/** Whether its registration can be removed with it. If not, it stays registered, as a stub. */
export function canUnregister(
  graph: Graph,
  { entryPoints, lookups }: Subjects,
  entryPoint: EntryPoint,
  removed: ReadonlySet<Node>,
): boolean {
  const stays = (id: string): boolean => {
    const node = graph.nodes.get(id);
    return node !== undefined && entryPoints.has(node) && !removed.has(node);
  };
  const canGo = ({ removable, others }: RegistrationEntry): boolean => removable && !others.some(stays);
  return (
    entriesOf(graph, entryPoint, removed).every(canGo) &&
    lookups(entryPoint).every((user) => isAmong(user, removed))
  );
}

function isAmong(node: Node | undefined, nodes: ReadonlySet<Node>): boolean {
  return node !== undefined && nodes.has(node);
}
