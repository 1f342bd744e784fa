import { posix } from 'node:path';
import { groupBy, unique } from '../../base/collections.js';
import { type EntryPoint, fixedPart } from '../graph/entry-points.js';
import type { Node } from '../graph/graph.js';
import { keywords, splitName } from '../graph/words.js';
import type { Anchor, Topic } from './anchors.js';

/** More than this is an application in one file, and no feature of it. */
const MAX_GROUP = 12;
/** A module with such a name is called after its package. */
const GENERIC_MODULE =
  /^(__init__|__main__|main|app|core|cli|api|views?|routes?|routers?|handlers?|commands?|endpoints?)$/;

/** Each route or command, and those that a maintainer would ask for together. */
export function entryAnchors(
  entryPoints: ReadonlyMap<Node, EntryPoint>,
  isSeparable: (entry: EntryPoint) => boolean,
): Anchor[] {
  const parents = new Set([...entryPoints.values()].map(({ group }) => group));
  // A parent command goes with the last of its children, as their helper.
  const leaves = [...entryPoints.values()].filter(({ node }) => !parents.has(node));
  const known = leaves.filter(({ kind }) => kind !== 'handler');
  const siblings = [...groupBy(known, ({ node, kind }) => `${kind} ${node.file}`).values()];
  const groups = siblings.flatMap((entries) => [
    ...byParent(entries, entryPoints),
    ...byFile(entries, known),
    ...byWord(entries),
  ]);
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

function byFile(entries: EntryPoint[], all: readonly EntryPoint[]): Group[] {
  const { name, dir } = posix.parse(entries[0]?.node.file ?? '');
  const isAll = all.every((entry) => entry.kind !== entries[0]?.kind || entries.includes(entry));
  const names = [name, ...dir.split('/').reverse()].filter(Boolean);
  return [
    [names.find((each) => !GENERIC_MODULE.test(each)) ?? name, entries, isAll && GENERIC_MODULE.test(name)],
  ];
}

/** Those whose paths or names share a word. Subcommands of different parents share only verbs. */
function byWord(entries: readonly EntryPoint[]): Group[] {
  const uses = entries.flatMap((entry) =>
    unique(splitName(fixedPart(entry.label))).flatMap((word) =>
      keywords(word).map((stem) => ({ entry, word, stem })),
    ),
  );
  return [...groupBy(uses, ({ entry, stem }) => `${entry.group?.id} ${stem}`).values()].map((group) => [
    group[0]?.word ?? '',
    unique(group.map(({ entry }) => entry)),
  ]);
}
