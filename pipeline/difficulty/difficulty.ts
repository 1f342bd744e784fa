import { compareText, unique } from '../../base/collections.js';
import type { Difficulty, Task } from '../../dataset/schema/task.js';
import { type Link, type Node, topOf } from '../graph/graph.js';

/** The fewest edges of each stratum. They are fixed, so that a stratum means the same in every dataset. */
const STRATA = [
  ['S1', 8],
  ['S2', 4],
  ['S3', 2],
] as const;

/**
 * The constraint graph: the classes and modules to be written, and what each must fit.
 * At level 2 no code remains, so only the dependencies among them count.
 */
export function measureDifficulty(removed: ReadonlySet<Node>, level: Task['level']): Difficulty {
  const written = new Set([...removed].map(unitOf));
  // The part of a class or module that stays is a node of its own, which the new part must fit.
  const idOf = (node: Node): string =>
    removed.has(node) || !written.has(unitOf(node)) ? unitOf(node) : `${unitOf(node)} (rest)`;
  const constrains = ({ node, kind }: Link): boolean =>
    kind !== 'guesses' && (removed.has(node) || (level === 1 && node.role === 'source'));

  const pairs = new Map<string, [string, string]>();
  for (const used of removed) {
    for (const { node: user } of used.users.filter(constrains)) {
      const [from, to] = [idOf(user), idOf(used)];
      if (from !== to) pairs.set(`${from}\0${to}`, [from, to]);
    }
  }
  const edges = [...pairs].sort(([a], [b]) => compareText(a, b)).map(([, edge]) => edge);
  const ids = unique([...written, ...edges.flat()]).sort(compareText);
  return {
    stratum: STRATA.find(([, fewest]) => edges.length >= fewest)?.[0] ?? 'S4',
    edges: edges.length,
    graph: { nodes: ids.map((id) => ({ id, written: written.has(id) })), edges },
  };
}

/** A definition's outermost class, or else its module. */
function unitOf(node: Node): string {
  const top = topOf(node);
  return top.kind === 'class' ? top.id : top.file;
}
