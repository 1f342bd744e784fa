import { unique } from '../../base/collections.js';
import type { RegistrationEntry } from '../../extractors/seam/codebase.js';
import { asRouter, type EntryPoint } from '../graph/entry-points.js';
import { type Graph, isCertain, type Node } from '../graph/graph.js';
import type { Subjects } from '../graph/subjects.js';
import type { Template } from '../graph/templates.js';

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
  { removed, templates }: { removed: ReadonlySet<Node>; templates: readonly Template[] },
): boolean {
  const stays = (id: string): boolean => {
    const node = graph.nodes.get(id);
    return node !== undefined && entryPoints.has(node) && !removed.has(node);
  };
  const canGo = ({ removable, others }: RegistrationEntry): boolean => removable && !others.some(stays);
  return (
    entriesOf(graph, entryPoint, removed).every(canGo) &&
    lookups(entryPoint).every(
      ({ node, file }) => isAmong(node, removed) || templates.some((each) => each.file === file),
    )
  );
}

/** Adds to each router's entries those of the routes that leave it, since they name it too. */
export function withRows(
  tables: ReadonlyMap<Node, readonly RegistrationEntry[]>,
  leaving: readonly EntryPoint[],
): Map<Node, RegistrationEntry[]> {
  const rowsOf = (router: Node): RegistrationEntry[] =>
    leaving.flatMap(({ node, group }) => (group === router ? (tables.get(node) ?? []) : []));
  return new Map(
    [...tables].map(([node, own]) => [node, [...own, ...(node.kind === 'value' ? rowsOf(node) : [])]]),
  );
}

/** The routers that would be left mounted with nothing in them. */
export function emptiedRouters(graph: Graph, { entryPoints }: Subjects, feature: ReadonlySet<Node>): Node[] {
  const entries = [...feature].flatMap((node) => entryPoints.get(node) ?? []);
  const holdersOf = ({ registrations }: EntryPoint): string[] =>
    registrations.flatMap(({ entry }) => entry?.holder ?? []);
  return unique(entries.flatMap(({ group }) => group ?? [])).filter((node) => {
    const router = asRouter(graph, node);
    if (!router?.registrations.every(({ entry }) => entry?.removable)) return false;
    // A table with rows of its own names their views.
    const hasRows = node.uses.some((link) => entryPoints.has(link.node) && !feature.has(link.node));
    const filling = entries.flatMap(holdersOf).filter((id) => graph.nodes.get(id)?.kind === 'statement');
    const going = new Set([...holdersOf(router), ...filling]);
    const isLost = (user: Node): boolean => feature.has(user) || going.has(user.id);
    return !hasRows && node.users.filter(isCertain).every((link) => isLost(link.node));
  });
}

function isAmong(node: Node | undefined, nodes: ReadonlySet<Node>): boolean {
  return node !== undefined && nodes.has(node);
}
