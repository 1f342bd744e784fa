import { posix } from 'node:path';
import { groupBy, largestGroup, unique } from '../../base/collections.js';
import {
  type Graph,
  isCallable,
  type Node,
  type TestFunction,
  topOf,
  totalLines,
  withHolders,
} from '../graph/graph.js';
import type { Subjects } from '../graph/subjects.js';
import { mentions } from '../graph/words.js';
import { areAdjacent, areLinked, connectedParts, type Kinship, servesOthers } from './kinship.js';
import { namingTests } from './reach.js';

/** Where a candidate starts. */
export interface Anchor {
  /** A `module` anchor's seeds share only their file, so it is tried last. */
  kind: 'definition' | 'family' | 'part' | 'module' | 'entry' | 'history' | 'large' | 'requested';
  seeds: readonly Node[];

  /** Users of the seeds that go with them. */
  dependants?: readonly Node[];
  /** Code of other modules that only the seeds use. */
  layers?: readonly Node[];
  /** Definitions that stay, although the feature could take them. */
  spared?: ReadonlySet<Node>;
  /** Why the seeds are taken, as a phrase. */
  reason: string;
  topic?: Topic;
}

/** What a group of routes or commands has in common. */
export interface Topic {
  name: string;
  /** Other routes or commands share the topic, but are left out. */
  isPartial: boolean;
  /** They only belong to one application, so they are tried after their parts. */
  isLoose: boolean;
}

type PartsOf = (nodes: readonly Node[], reason: string) => Anchor[];

const MAX_FAMILY = 6;
export const RARE_WORD = 12;

const MAX_LOOSE_MODULE_LINES = 300;
const GRAB_BAG = /util|helper|misc|common|compat|tools|core|base|func|extra|_impl$/i;
/** Each holds one layer of many features. */
const LAYER =
  /^(_*(api|app|cli|crud|forms?|main|models?|routes|schemas|serializers|services|types|views?)|impl|lib|src)$/;

/** A definition that can be asked for by name. */
export function canAnchor(node: Node): boolean {
  const isCode = isCallable(node) || node.kind === 'class';
  const isVisible = node.visibility !== 'private' || (!node.holder && namingTests(node).length > 0);
  return node.role === 'source' && isCode && node.removable && !node.implicit && isVisible;
}

/** `subjects` are the definitions that tests are about, less those that most of the project depends on. */
export function groupAnchors(
  graph: Graph,
  about: Subjects,
  kinship: Kinship,
  subjects: readonly Node[],
): Anchor[] {
  const { hasProseTitles = false } = graph.codebase.conventions;
  const partsOf: PartsOf = (nodes, reason) =>
    parts(about, kinship, nodes, reason).filter(({ seeds }) => !hasProseTitles || hasOneTheme(about, seeds));
  const outermost = subjects.filter(({ holder }) => !holder);
  const topLevel = groupBy(outermost, ({ file }) => file);
  const byParent = groupBy(subjects, (node) => node.parent ?? node.file);
  return [
    ...[...byParent.values()].flatMap((siblings) => families(siblings, about, hasProseTitles)),
    ...[...topLevel].flatMap(([file, nodes]) => partsOf(nodes, `it works with its neighbours in ${file}`)),
    ...testAnchors(graph, about, new Set(subjects), partsOf),
    ...[...topLevel].flatMap(([file, nodes]) => wholeModule(graph, file, nodes)),
  ];
}

/** Siblings that share a word, and also a link, or else their place in the file and a test file. */
function families(siblings: readonly Node[], about: Subjects, isStrict: boolean): Anchor[] {
  return unique(siblings.flatMap(({ ownName }) => about.keywords(ownName))).flatMap((word) => {
    const named = siblings.filter(({ ownName }) => mentions(about.keywords(ownName), word));
    if (named.length > MAX_FAMILY) return [];
    // Classes often share a word that only says what sort of thing they are.
    const isDefinedBy = (node: Node): boolean =>
      mentions([about.keywordOf(node) ?? ''], word) ||
      (isCallable(node) && about.frequency(word) <= RARE_WORD);
    const areNeighbours = (a: Node, b: Node): boolean =>
      areAdjacent(a, b) &&
      isDefinedBy(a) &&
      isDefinedBy(b) &&
      homeOf(about, a) === homeOf(about, b) &&
      (!isStrict || areAlike(about, word, a, b));
    const areKin = (a: Node, b: Node): boolean => areLinked(a, b) || areNeighbours(a, b);
    const groups = connectedParts(named, (node) => named.filter((other) => areKin(node, other)));
    const namesOf = (nodes: Node[]): string => nodes.map(({ ownName }) => ownName).join(', ');
    return groups.map(
      (seeds): Anchor => ({ kind: 'family', seeds, reason: `it is one of ${namesOf(seeds)}` }),
    );
  });
}

/** The file that has most of its tests. */
function homeOf({ testsAbout }: Subjects, node: Node): string | undefined {
  return largestGroup(testsAbout.get(node) ?? [], ({ file }) => file)?.[0];
}

/** Both names start or end with the word, or mirror each other. */
function areAlike({ keywords }: Subjects, word: string, a: Node, b: Node): boolean {
  const isAt = (place: number): boolean =>
    [a, b].every(({ ownName }) => keywords(ownName).at(place) === word);
  const areMirrored = keywords(a.ownName).join() === keywords(b.ownName).reverse().join();
  return isAt(0) || isAt(-1) || areMirrored;
}

/** The definitions that no other in the group uses have a word in common. */
function hasOneTheme({ keywords }: Subjects, group: readonly Node[]): boolean {
  const [first = [], ...others] = group
    .filter((node) => !isUsedWithin(node, group))
    .map(({ ownName }) => keywords(ownName));
  return others.length === 0 || first.some((word) => others.every((words) => mentions(words, word)));
}

function isUsedWithin(node: Node, group: readonly Node[]): boolean {
  return node.users.some((link) =>
    withHolders(link.node).some((user) => user !== node && group.includes(user)),
  );
}

/** The subjects of one test file or class, if it has most of their tests. */
function testAnchors(graph: Graph, about: Subjects, subjects: ReadonlySet<Node>, partsOf: PartsOf): Anchor[] {
  const methods = [...graph.tests.values()].filter(({ holder }) => holder);
  const byClass = groupBy(methods, ({ holder }) => holder?.id ?? '');
  return [...graph.testsByFile, ...byClass].flatMap(([name, tests]) => {
    const group = new Set<TestFunction>(tests);
    const own = unique(tests.flatMap((test) => [...(about.of.get(test) ?? [])])).filter((node) => {
      const all = [...(about.testsAbout.get(node) ?? [])];
      return subjects.has(node) && 2 * all.filter((test) => group.has(test)).length > all.length;
    });
    const outermost = own.filter((node) => node === topOf(node) || !own.includes(topOf(node)));
    return partsOf(outermost, `${name} is about it`);
  });
}

function parts(
  about: Subjects,
  { belongTogether }: Kinship,
  nodes: readonly Node[],
  reason: string,
): Anchor[] {
  const connect = (group: readonly Node[]): Node[][] =>
    connectedParts(group, (node) => group.filter((other) => belongTogether(node, other)));
  return connect(nodes)
    .flatMap((part) =>
      connect(part.filter((node) => !servesOthers(node, part) && !standsApart(about, node, part))),
    )
    .map((seeds) => ({ kind: 'part', seeds, reason }));
}

/** Whether a group uses a definition that has a name and tests of its own. */
function standsApart(about: Subjects, node: Node, group: readonly Node[]): boolean {
  const others = group.filter((other) => other !== node);
  const isNamedAlike = others.some(({ ownName }) =>
    about.keywords(node.ownName).some((word) => mentions(about.keywords(ownName), word)),
  );
  const isTestedAlone = [...(about.testsAbout.get(node) ?? [])].some(
    (test) => !others.some(({ ranBy }) => ranBy.has(test)),
  );
  return isUsedWithin(node, group) && !isNamedAlike && isTestedAlone;
}

/** Whether the name of a file or folder promises that all of it is one feature. */
export function isNamedForFeature({ codebase }: Graph, path: string): boolean {
  const { name } = posix.parse(path);
  return !GRAB_BAG.test(name) && !LAYER.test(name) && name !== codebase.conventions.indexModule;
}

function wholeModule(graph: Graph, file: string, seeds: readonly Node[]): Anchor[] {
  const code = (graph.files.get(file) ?? [])
    .filter(canAnchor)
    .filter(({ visibility }) => visibility !== 'private');
  const isWhole = 2 * seeds.length > code.length && totalLines(code) <= MAX_LOOSE_MODULE_LINES;
  if (!isWhole || !isNamedForFeature(graph, file)) return [];
  return [{ kind: 'module', seeds: unique([...seeds, ...code]), reason: `it is part of ${file}` }];
}
