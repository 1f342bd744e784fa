import { posix } from 'node:path';
import { groupBy, unique } from '../../base/collections.js';
import type { EntryPoint } from '../graph/entry-points.js';
import type { Graph, Node } from '../graph/graph.js';
import { splitName } from '../graph/words.js';
import type { Anchor, Topic } from './anchors.js';
import { resourcePaths, type Segment } from './resources.js';

/** A larger group is a whole application in one file, and not a feature. */
const MAX_GROUP = 12;
/** A file with routes for more resources than this is tried after each of them. */
const MAX_RESOURCES = 2;
/** A module with such a name is called after its package. */
const GENERIC_MODULE = /^(main|app|core|cli|api|views?|routes?|routers?|handlers?|commands?|endpoints?)$/;

/** Each route, command or job, and those that a maintainer would ask for together. */
export function entryAnchors(
  graph: Graph,
  entryPoints: ReadonlyMap<Node, EntryPoint>,
  isSeparable: (entry: EntryPoint) => boolean,
): Anchor[] {
  const parents = new Set([...entryPoints.values()].map(({ group }) => group));
  // A parent command goes with the last of its children, as their helper.
  const leaves = [...entryPoints.values()].filter(({ node }) => !parents.has(node));
  const known = leaves.filter(({ kind }) => kind !== 'handler');
  const siblings = [...groupBy(known, ({ node, kind }) => `${kind} ${node.file}`).values()];
  const paths = resourcePaths(
    graph,
    known.filter(({ kind }) => kind === 'route'),
  );
  const groups = [
    ...siblings.flatMap((entries) => [
      ...byParent(entries, entryPoints),
      ...byFile(graph, entries, { all: known, paths }),
      ...byWord(graph, entries, paths),
    ]),
    ...byResource(paths),
  ];
  return [
    ...leaves.map(
      ({ node, kind }): Anchor => ({ kind: 'entry', seeds: [node], reason: `tests call it as a ${kind}` }),
    ),
    // Also without those that other tests pass through, such as the login among the routes for accounts.
    ...groups.flatMap(([name, entries, isLoose = false]) =>
      [
        anchorOf(entries, { name, isLoose, isPartial: false }),
        anchorOf(entries.filter(isSeparable), { name, isLoose, isPartial: true }),
      ].flat(),
    ),
  ];
}

type Group = [name: string, entries: EntryPoint[], isLoose?: boolean];
type Paths = ReadonlyMap<EntryPoint, Segment[]>;

function anchorOf(entries: readonly EntryPoint[], topic: Topic): Anchor[] {
  const [first] = entries;
  if (!first || entries.length < 2 || entries.length > MAX_GROUP) return [];
  const reason = `it is one of the ${topic.name} ${first.kind}s`;
  return [{ kind: 'entry', seeds: entries.map(({ node }) => node), reason, topic }];
}

function byParent(entries: readonly EntryPoint[], all: ReadonlyMap<Node, EntryPoint>): Group[] {
  return [...groupBy(entries, ({ group }) => group && all.get(group))].flatMap(
    ([parent, children]): Group[] => (parent?.group ? [[parent.fullName, children]] : []),
  );
}

function byFile(
  { codebase }: Graph,
  entries: EntryPoint[],
  { all, paths }: { all: readonly EntryPoint[]; paths: Paths },
): Group[] {
  const { name, dir } = posix.parse(entries[0]?.node.file ?? '');
  const { indexModule, mainModule } = codebase.conventions;
  const isGeneric = (each: string): boolean =>
    GENERIC_MODULE.test(each) || each === indexModule || each === mainModule;
  const isAll = all.every((entry) => entry.kind !== entries[0]?.kind || entries.includes(entry));
  const names = [name, ...dir.split('/').reverse()].filter(Boolean);
  const resources = unique(entries.map((entry) => paths.get(entry)?.[0]?.stem));
  // Jobs share a file because the queue looks for them there.
  const isLoose =
    (isAll && isGeneric(name)) || entries[0]?.kind === 'job' || resources.length > MAX_RESOURCES;
  return [[names.find((each) => !isGeneric(each)) ?? name, entries, isLoose]];
}

/** A resource's routes, in whatever files they are. */
function byResource(paths: Paths): Group[] {
  const heads = [...paths].flatMap(([entry, [head]]) => (head ? { entry, head } : []));
  return [...groupBy(heads, ({ head }) => head.stem).values()].map((group) => [
    group[0].head.text,
    group.map(({ entry }) => entry),
  ]);
}

/** Those whose paths or names share a word. Subcommands of different parents share only verbs. */
function byWord({ keywords }: Graph, entries: readonly EntryPoint[], paths: Paths): Group[] {
  const wordsOf = (entry: EntryPoint): string[] => {
    const words = splitName(
      paths
        .get(entry)
        ?.map(({ text }) => text)
        .join('/') ?? entry.label,
    );
    // A job's name ends in what it works on, as `load_favicon` does.
    return entry.kind === 'job' ? words.filter((word) => !/^(task|job)$/.test(word)).slice(-1) : words;
  };
  const uses = entries.flatMap((entry) =>
    unique(wordsOf(entry)).flatMap((word) => keywords(word).map((stem) => ({ entry, word, stem }))),
  );
  return [...groupBy(uses, ({ entry, stem }) => `${entry.group?.id} ${stem}`).values()].map((group) => [
    group[0].word,
    unique(group.map(({ entry }) => entry)),
  ]);
}
