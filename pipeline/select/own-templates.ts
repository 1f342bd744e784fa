import { closure, isSubset } from '../../base/collections.js';
import type { Graph, Node } from '../graph/graph.js';
import type { Spelling } from '../graph/spellings.js';
import type { Subjects } from '../graph/subjects.js';
import type { Template } from '../graph/templates.js';
import { findReach } from './reach.js';

/** The templates that only a feature names, itself or through its other templates. */
export interface OwnTemplates {
  cut: Template[];
  /** They stay, because they are a library's, hold more than a statement can say, or the tests need more of them. */
  given: Template[];
}

export function ownTemplates(
  graph: Graph,
  { templates: { all }, entryPoints }: Subjects,
  removed: ReadonlySet<Node>,
  kept: ReadonlySet<string> = new Set(),
): OwnTemplates {
  if (all.length === 0) return { cut: [], given: [] };
  const { tests, tainted } = findReach(graph, removed);
  const goes = (node: Node): boolean =>
    removed.has(node) || tainted.has(node) || (node.hosts.length > 0 && isSubset(node.hosts, tests));

  function namedOnlyByFeature(among: readonly Template[]): Template[] {
    const rendered = among.filter(({ namedBy }) => namedBy.some(({ node }) => node && removed.has(node)));
    const reached = closure(rendered, ({ file }) =>
      among.filter(({ namedBy }) => namedBy.some((each) => each.file === file)),
    );
    const isInside = ({ node, file }: Spelling): boolean =>
      node ? goes(node) : [...reached].some((each) => each.file === file);
    const own = [...reached].filter(({ namedBy }) => namedBy.every(isInside));
    return own.length === among.length ? own : namedOnlyByFeature(own);
  }
  const own = namedOnlyByFeature(all);
  // A library's users may render its templates themselves.
  if (![...removed].some((node) => entryPoints.has(node))) return { cut: [], given: own };
  const cut = namedOnlyByFeature(own.filter(({ file, isRich }) => !isRich && !kept.has(file)));
  return { cut, given: own.filter((template) => !cut.includes(template)) };
}
