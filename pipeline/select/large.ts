import { posix } from 'node:path';
import { groupBy, unique } from '../../base/collections.js';
import { type Graph, type Node, topOf, totalLines, withMembers } from '../graph/graph.js';
import type { Subjects } from '../graph/subjects.js';
import { type Anchor, canAnchor } from './anchors.js';
import { type Candidate, shapeCandidate } from './candidate.js';
import { connectedParts, isReal } from './kinship.js';
import { screen, type Thresholds } from './screen.js';

/** A smaller subsystem is left to the ordinary selection. */
const MIN_LINES = 600;
const MIN_CORE_LINES = 100;
/** Code that a larger share of the tests needs is the project's core, and not one of its features. */
const MAX_REACH = 0.4;
/** Users join a feature only if this share of the tests that reach the result are about it. */
const MIN_JOINED_FOCUS = 0.9;
/** The share of a user's tests that must need the feature. */
const MIN_DEPENDENCE = 0.6;

/** The most that a wrapper may have, as a share of the feature's lines. */
const MAX_WRAPPER = 0.1;
const MIN_COMPACTNESS = 0.75;
const MAX_ROUNDS = 3;

/** Whole subsystems, largest first: connected definitions of a module or a folder, with the code that depends on them. */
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
    .filter(({ seeds }) => totalLines(seeds) >= MIN_CORE_LINES)
    .flatMap((anchor) => {
      let joined = shapeCandidate(graph, subjects, anchor);
      if (!isCompact(joined)) return [];
      let best = isFit(joined) ? joined : undefined;
      for (let round = 0; round < MAX_ROUNDS; round++) {
        const more = dependants(joined, clusterOf);
        if (more.length === 0) break;
        const all = [...(joined.anchor.dependants ?? []), ...more];
        joined = shapeCandidate(graph, subjects, { ...anchor, dependants: all });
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

/** Plug-ins: most of a folder's definitions, where one function outside the folder uses them all. */
function plugIns(folder: string, nodes: readonly Node[]): Anchor[] {
  const uses = nodes.flatMap((node) =>
    unique(node.users.filter(isReal).map((link) => link.node))
      .filter(({ role, file }) => role === 'source' && posix.dirname(file) !== folder)
      .map((client) => ({ node, client })),
  );
  return [...groupBy(uses, ({ client }) => client).values()]
    .map((ofClient) => ofClient.map(({ node }) => node))
    .filter(({ length }) => 2 * length > nodes.length && length > 2)
    .map((seeds) => anchorOf(folder, seeds));
}

/** Classes that are built around the feature, each with its cluster, and small functions that only wrap it. */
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
    const isWrapper = canAnchor(user) && user.lineCount <= MAX_WRAPPER * lineCount && isCalledByTests(user);
    return isWrapper && dependence([user]) === 1 ? [user] : [];
  });
  return unique(groups.flat());
}

/** Tests call it by name, and no script does. That rules out hooks and `main` functions. */
function isCalledByTests({ users }: Node): boolean {
  return (
    users.some(({ node }) => node.hosts.length > 0) &&
    !users.some(({ node }) => node.role === 'source' && node.kind === 'script')
  );
}

/** Whether most of its lines are in the files that it started from. A subclass in a distant module can spoil that. */
function isCompact({ anchor, outermost, lineCount }: Candidate): boolean {
  const files = new Set([...anchor.seeds, ...(anchor.dependants ?? [])].map(({ file }) => file));
  return totalLines(outermost.filter(({ file }) => files.has(file))) >= MIN_COMPACTNESS * lineCount;
}
