import { posix } from 'node:path';
import { groupBy, unique } from '../../base/collections.js';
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
import { areAdjacent, areLinked, connectedParts, servesOthers } from './kinship.js';
import { namingTests } from './reach.js';

/** Where a candidate starts. */
export interface Anchor {
  /** A `module` anchor's seeds share only their file, so it is tried last. */
  kind: 'definition' | 'family' | 'part' | 'module' | 'entry' | 'large' | 'requested';
  seeds: readonly Node[];

  /** Users of the seeds that go with them. */
  dependants?: readonly Node[];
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

const MAX_FAMILY = 6;
export const RARE_WORD = 12;

const MAX_LOOSE_MODULE_LINES = 300;
const GRAB_BAG = /util|helper|misc|common|compat|tools|core|base|func|extra/i;

/** A definition that can be asked for by name. */
export function canAnchor(node: Node): boolean {
  const isCode = isCallable(node) || node.kind === 'class';
  const isVisible = node.visibility !== 'private' || (!node.holder && namingTests(node).length > 0);
  return node.role === 'source' && isCode && node.removable && !node.implicit && isVisible;
}

/** `subjects` are the definitions that tests are about, less those that most of the project depends on. */
export function groupAnchors(graph: Graph, about: Subjects, subjects: readonly Node[]): Anchor[] {
  const outermost = subjects.filter(({ holder }) => !holder);
  const topLevel = groupBy(outermost, ({ file }) => file);
  const byParent = groupBy(subjects, (node) => node.parent ?? node.file);
  return [
    ...[...byParent.values()].flatMap((siblings) => families(siblings, about)),
    ...[...topLevel].flatMap(([file, nodes]) =>
      parts(about, nodes, `it works with its neighbours in ${file}`),
    ),
    ...testAnchors(graph, about, new Set(subjects)),
    ...[...topLevel].flatMap(([file, nodes]) => wholeModule(graph, file, nodes)),
  ];
}

/** Siblings that share a word, and also a link or their place in the file. */
function families(siblings: readonly Node[], about: Subjects): Anchor[] {
  return unique(siblings.flatMap(({ ownName }) => about.keywords(ownName))).flatMap((word) => {
    const named = siblings.filter(({ ownName }) => mentions(about.keywords(ownName), word));
    if (named.length > MAX_FAMILY) return [];
    // Classes often share a word that only says what sort of thing they are.
    const isDefinedBy = (node: Node): boolean =>
      mentions([about.keywordOf(node) ?? ''], word) ||
      (isCallable(node) && about.frequency(word) <= RARE_WORD);
    const areKin = (a: Node, b: Node): boolean =>
      areLinked(a, b) || (areAdjacent(a, b) && isDefinedBy(a) && isDefinedBy(b));
    const groups = connectedParts(named, (node) => named.filter((other) => areKin(node, other)));
    const namesOf = (nodes: Node[]): string => nodes.map(({ ownName }) => ownName).join(', ');
    return groups.map(
      (seeds): Anchor => ({ kind: 'family', seeds, reason: `it is one of ${namesOf(seeds)}` }),
    );
  });
}

/** The subjects of one test file or class, if it has most of their tests. */
function testAnchors(graph: Graph, about: Subjects, subjects: ReadonlySet<Node>): Anchor[] {
  const methods = [...graph.tests.values()].filter(({ holder }) => holder);
  const byClass = groupBy(methods, ({ holder }) => holder?.id ?? '');
  return [...graph.testsByFile, ...byClass].flatMap(([name, tests]) => {
    const group = new Set<TestFunction>(tests);
    const own = unique(tests.flatMap((test) => [...(about.of.get(test) ?? [])])).filter((node) => {
      const all = [...(about.testsAbout.get(node) ?? [])];
      return subjects.has(node) && 2 * all.filter((test) => group.has(test)).length > all.length;
    });
    const outermost = own.filter((node) => node === topOf(node) || !own.includes(topOf(node)));
    return parts(about, outermost, `${name} is about it`);
  });
}

function parts(about: Subjects, nodes: readonly Node[], reason: string): Anchor[] {
  const connect = (group: readonly Node[]): Node[][] =>
    connectedParts(group, (node) => group.filter((other) => areLinked(node, other)));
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
  const isUsed = node.users.some((link) => withHolders(link.node).some((user) => others.includes(user)));
  return isUsed && !isNamedAlike && isTestedAlone;
}

function wholeModule(graph: Graph, file: string, seeds: readonly Node[]): Anchor[] {
  const code = (graph.files.get(file) ?? [])
    .filter(canAnchor)
    .filter(({ visibility }) => visibility !== 'private');
  const isWhole = 2 * seeds.length > code.length && totalLines(code) <= MAX_LOOSE_MODULE_LINES;
  const { name } = posix.parse(file);
  if (!isWhole || GRAB_BAG.test(name) || name === graph.codebase.conventions.indexModule) return [];
  return [{ kind: 'module', seeds: unique([...seeds, ...code]), reason: `it is part of ${file}` }];
}
