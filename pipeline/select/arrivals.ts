import { groupBy, sum } from '../../base/collections.js';
import { oncePer } from '../../base/once-per.js';
import type { Graph, Node } from '../graph/graph.js';
import type { Commit, History } from '../history/history.js';

/** A commit that wrote more of the source than this added no one feature. Nor did those of the project's first day. */
const MAX_COMMIT_SHARE = 1 / 4;

/** The commit that added a definition as a part of one feature, if one did. */
export type ArrivalOf = (node: Node) => Commit | undefined;

export function findArrivals(graph: Graph, history: History | undefined): ArrivalOf {
  if (!history) return () => undefined;
  const source = [...graph.files.values()].flat().filter(({ role }) => role === 'source');
  const written = groupBy(history.commitsOf(source), (commit) => commit);
  const [firstDay] = [...written.keys()].map(({ day }) => day).sort();
  const limit = MAX_COMMIT_SHARE * sum([...written.values()].map(({ length }) => length));

  return oncePer((node) => {
    const commits = history.commitsOf([node]);
    const [main] =
      [...groupBy(commits, (commit) => commit)].find(([, { length }]) => 2 * length > commits.length) ?? [];
    return main && main.day !== firstDay && (written.get(main)?.length ?? 0) <= limit ? main : undefined;
  });
}
