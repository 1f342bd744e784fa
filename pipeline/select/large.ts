import { posix } from 'node:path';
import { groupBy, unique } from '../../base/collections.js';
import { type Graph, type Node, topOf, totalLines, withMembers } from '../graph/graph.js';
import { isKnownEntryPoint, type Subjects } from '../graph/subjects.js';
import { type Anchor, canAnchor, isNamedForFeature } from './anchors.js';
import { type Candidate, isCompact, isLarge, shapeCandidate } from './candidate.js';
import { clustersOf } from './clusters.js';
import { isReal, type Kinship } from './kinship.js';
import { screen, type Thresholds } from './screen.js';

const MIN_CORE_LINES = 100;
/** A folder with more of the source than this is the project, and not a feature of it. */
const MAX_FOLDER_SHARE = 1 / 2;
/** Users join a feature only if this share of the tests that reach the result are about it. */
const MIN_JOINED_FOCUS = 0.9;
/** The share of a user's tests that must need the feature. */
const MIN_DEPENDENCE = 0.6;

/** The most that a wrapper may have, as a share of the feature's lines. */
const MAX_WRAPPER = 0.1;
const MAX_ROUNDS = 3;
/** Where tests cannot show that users belong together, more than this are features of their own. */
const FEW_USERS = 2;

type ClusterOf = ReadonlyMap<Node, Node[]>;

/** Whole subsystems: the related definitions of a module or a folder, alone and with the code that goes with them. */
export function shapeSubsystems(
  graph: Graph,
  subjects: Subjects,
  kinship: Kinship,
  thresholds: Thresholds,
): Candidate[] {
  const source = [...graph.files].filter(([file]) => graph.codebase.roleOf(file) === 'source');
  const clusters = source.flatMap(([, nodes]) => clustersOf(nodes, kinship));
  const clusterOf = new Map(clusters.flatMap((cluster) => cluster.map((node) => [node, cluster])));
  const code = source.flatMap(([, nodes]) => nodes.filter(canAnchor));
  const byFolder = groupBy(code, ({ file }) => posix.dirname(file));
  const hasSubfolders = new Set([...byFolder.keys()].map((folder) => posix.dirname(folder)));
  const maxFolderLines = MAX_FOLDER_SHARE * totalLines(code);
  const anchors = [
    ...[...groupBy(code, ({ file }) => file)]
      .filter(([file]) => isNamedForFeature(graph, file))
      .map(([file, nodes]) => anchorOf(file, nodes)),
    ...[...byFolder]
      .filter(([folder]) => isNamedForFeature(graph, folder) && !hasSubfolders.has(folder))
      .filter(([, nodes]) => totalLines(nodes) <= maxFolderLines)
      .map(([folder, nodes]) => anchorOf(folder, nodes)),
    // Routes and commands share their helpers whatever they are for, and are grouped by their paths.
    ...clusters
      .filter((seeds) => seeds.filter((seed) => isKnownEntryPoint(subjects, seed)).length < 2)
      .map((seeds) => anchorOf(seeds[0]?.file ?? '', seeds)),
    ...[...byFolder].flatMap(([folder, nodes]) => plugIns(folder, nodes)),
  ];

  const shape = (anchor: Anchor): Candidate => shapeCandidate(graph, subjects, anchor);
  const isFit = (candidate: Candidate): boolean =>
    isCompact(candidate) && !screen(graph, candidate, thresholds);
  const withUsers = (core: Candidate): Candidate => {
    let [best, joined] = [core, core];
    for (let round = 0; round < MAX_ROUNDS; round++) {
      const more = dependants(joined, clusterOf);
      const all = [...(joined.anchor.dependants ?? []), ...more];
      const users = unique(all.map((node) => clusterOf.get(topOf(node)) ?? node));
      if (more.length === 0 || (graph.codebase.conventions.hasProseTitles && users.length > FEW_USERS)) break;
      joined = shape({ ...core.anchor, dependants: all });
      if (isFit(joined) && joined.about.length >= MIN_JOINED_FOCUS * joined.reaching.length) best = joined;
    }
    return best;
  };
  const withLayers = (feature: Candidate): Candidate => {
    // A command line or an API uses every feature of its application.
    if (feature.entryPoints?.length) return feature;
    const layers = lowerLayers(feature, clusterOf, subjects);
    return layers.length > 0 ? shape({ ...feature.anchor, layers }) : feature;
  };

  return anchors
    .filter(({ seeds }) => totalLines(seeds) >= MIN_CORE_LINES)
    .map(shape)
    .filter(isCompact)
    .flatMap((core) => {
      const joined = withUsers(core);
      return unique([core, joined, withLayers(joined)]).filter(isLarge);
    });
}

function anchorOf(place: string, seeds: readonly Node[]): Anchor {
  return { kind: 'large', seeds, reason: `it is part of ${place}` };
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
function dependants({ removed, reaching, lineCount }: Candidate, clusterOf: ClusterOf): Node[] {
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

/** Clusters of other modules that exist only for the feature, as a lexer does for a parser. The feature stays the larger part. */
function lowerLayers({ removed, lineCount }: Candidate, clusterOf: ClusterOf, subjects: Subjects): Node[] {
  const used = [...removed].flatMap(({ uses }) => uses.filter(isReal).map((link) => topOf(link.node)));
  const servesOnlyIt = (cluster: readonly Node[]): boolean =>
    cluster
      .flatMap(withMembers)
      .flatMap(({ users }) => users.filter(isReal))
      .every(({ node }) => node.role !== 'source' || removed.has(node) || node.file === cluster[0]?.file);
  const layers = unique(used.filter((node) => !removed.has(node)).map((node) => clusterOf.get(node) ?? []))
    .filter(servesOnlyIt)
    .filter((cluster) => !cluster.some((node) => node.visibility === 'exported' || subjects.isInGuides(node)))
    .flat();
  return totalLines(layers) <= lineCount ? layers : [];
}

/** Tests call it by name, and no script does. That rules out hooks and `main` functions. */
function isCalledByTests({ users }: Node): boolean {
  return (
    users.some(({ node }) => node.hosts.length > 0) &&
    !users.some(({ node }) => node.role === 'source' && node.kind === 'script')
  );
}
