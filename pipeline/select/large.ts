import { posix } from 'node:path';
import { groupBy, sum, unique } from '../../base/collections.js';
import { type Graph, type Node, topOf, withMembers } from '../graph/graph.js';
import type { Subjects } from '../graph/subjects.js';
import { type Anchor, canAnchor } from './anchors.js';
import { type Candidate, shapeCandidate } from './candidate.js';
import { connectedParts, isReal } from './kinship.js';
import { screen, type Thresholds } from './screen.js';

/** Below this, a task is no different in kind from its parts. */
const MIN_LINES = 600;
const MIN_CORE_LINES = 100;
/** What more of the suite needs is the project's engine, and no feature of it. */
const MAX_REACH = 0.4;
/** A feature takes its users along only if nearly all the tests that reach them together are about one of them. */
const MIN_JOINED_FOCUS = 0.9;
/** The share of a user's tests that must need the feature. */
const MIN_DEPENDENCE = 0.6;

/** A share of the feature's lines. */
const MAX_FRONT = 0.1;
const MIN_COMPACTNESS = 0.75;
const MAX_ROUNDS = 3;

/** Whole subsystems, largest first: what hangs together in a module or a folder, with what is of no use without it. */
export function selectLarge(graph: Graph, subjects: Subjects, thresholds: Thresholds): Candidate[] {
  const source = [...graph.files].filter(([file]) => graph.codebase.roleOf(file) === 'source');
  const clusters = source.flatMap(([file, nodes]) => clustersOf(file, nodes));
  const clusterOf = new Map(clusters.flatMap((cluster) => cluster.map((node) => [node, cluster])));
  const anchors = [
    ...clusters.map((seeds) => anchorOf(seeds[0]?.file ?? '', seeds)),
    ...[...groupBy(clusters.flat(), ({ file }) => posix.dirname(file))].flatMap(([folder, nodes]) =>
      plugIns(folder, nodes),
    ),
  ];

  const isFit = (candidate: Candidate): boolean =>
    candidate.reaching.length <= MAX_REACH * graph.tests.size &&
    isCompact(candidate) &&
    !screen(graph, candidate, thresholds);
  const candidates = anchors
    .filter(({ seeds }) => sum(seeds.map(({ lineCount }) => lineCount)) >= MIN_CORE_LINES)
    .flatMap((anchor) => {
      let joined = shapeCandidate(graph, subjects, anchor);
      if (!isCompact(joined)) return [];
      let best = isFit(joined) ? joined : undefined;
      for (let round = 0; round < MAX_ROUNDS; round++) {
        const more = dependants(joined, clusterOf);
        if (more.length === 0) break;
        joined = shapeCandidate(graph, subjects, {
          ...anchor,
          dependants: [...(joined.anchor.dependants ?? []), ...more],
        });
        if (isFit(joined) && joined.about.length >= MIN_JOINED_FOCUS * joined.reaching.length) best = joined;
      }
      return best && best.lineCount >= MIN_LINES ? best : [];
    });
  return candidates.sort((a, b) => b.lineCount - a.lineCount);
}

function anchorOf(place: string, seeds: readonly Node[]): Anchor {
  return { kind: 'large', seeds, reason: `it is part of ${place}` };
}

/** The groups of a file's definitions that use one another, or a common helper or base in the file. */
function clustersOf(file: string, nodes: readonly Node[]): Node[][] {
  const code = nodes.filter(({ kind }) => kind === 'function' || kind === 'class');
  const neighbours = (node: Node): Node[] =>
    withMembers(node)
      .flatMap(({ uses, users }) => [...uses, ...users])
      .filter((link) => isReal(link) && link.node.file === file)
      .map((link) => topOf(link.node))
      .filter((other) => code.includes(other));
  const parts = connectedParts(code, neighbours);
  const alone = code.filter((node) => !parts.some((part) => part.includes(node)));
  return [...parts, ...alone.map((node) => [node])]
    .map((part) => part.filter(canAnchor))
    .filter(({ length }) => length > 0);
}

/** The definitions of a folder that one function outside it chooses among, where those are most of them. */
function plugIns(folder: string, nodes: readonly Node[]): Anchor[] {
  const uses = nodes.flatMap((node) =>
    unique(node.users.filter(isReal).map((link) => link.node))
      .filter(({ role, file }) => role === 'source' && posix.dirname(file) !== folder)
      .map((client) => ({ node, client })),
  );
  return [...groupBy(uses, ({ client }) => client).values()]
    .filter(({ length }) => 2 * length > nodes.length && length > 2)
    .map((chosen) =>
      anchorOf(
        folder,
        chosen.map(({ node }) => node),
      ),
    );
}

/** Classes that are built around the feature, each with its cluster, and the functions that are only its front. */
function dependants(
  { removed, reaching, lineCount }: Candidate,
  clusterOf: ReadonlyMap<Node, Node[]>,
): Node[] {
  const tests = new Set(reaching);
  const dependence = (nodes: readonly Node[]): number => {
    const ranBy = unique(nodes.flatMap((node) => [...node.ranBy]));
    return ranBy.filter((test) => tests.has(test)).length / Math.max(1, ranBy.length);
  };
  const users = [...removed].flatMap((node) => node.users.filter(isReal).map((link) => link.node));
  const groups = unique(users.filter((node) => node.role === 'source' && !removed.has(node))).map((user) => {
    const cluster = clusterOf.get(topOf(user)) ?? [];
    if (user.constructs) return dependence(cluster) >= MIN_DEPENDENCE ? cluster : [];
    const isFront = canAnchor(user) && user.lineCount <= MAX_FRONT * lineCount && isPublic(user);
    return isFront && dependence([user]) === 1 ? [user] : [];
  });
  return unique(groups.flat());
}

/** A front is asked for by name. A script's function or a hook is not. */
function isPublic({ users }: Node): boolean {
  return (
    users.some(({ node }) => node.hosts.length > 0) &&
    !users.some(({ node }) => node.role === 'source' && node.kind === 'script')
  );
}

/** Whether little of it lies outside the files that it was drawn from, as a far-off subclass would. */
function isCompact({ anchor, outermost, lineCount }: Candidate): boolean {
  const files = new Set([...anchor.seeds, ...(anchor.dependants ?? [])].map(({ file }) => file));
  return (
    sum(outermost.filter(({ file }) => files.has(file)).map((node) => node.lineCount)) >=
    MIN_COMPACTNESS * lineCount
  );
}
