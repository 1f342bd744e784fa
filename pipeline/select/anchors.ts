import { posix } from 'node:path';
import { closure, groupBy, sum, unique } from '../../collections.js';
import { type Graph, isCertain, type Node, type TestFunction, topOf, withMembers } from '../graph/graph.js';
import type { Subjects } from '../graph/subjects.js';
import { keywords, mentions } from '../graph/words.js';

/** Where a candidate starts. */
export interface Anchor {
  /** `module` has only its file to hold it together, so it is tried last. */
  kind: 'definition' | 'family' | 'part' | 'module' | 'requested';
  seeds: readonly Node[];
  /** Why the seeds are taken, as a phrase. */
  reason: string;
}

const MAX_FAMILY = 6;
/** A helper with more users than this serves the whole module, and ties nothing together. */
const MAX_HELPER_USERS = 3;
const MAX_LOOSE_MODULE_LINES = 300;
const GRAB_BAG = /util|helper|misc|common|compat|tools|core|base|__init__|func|extra/i;

/** A definition that can be asked for by name. */
export function canAnchor(node: Node): boolean {
  const isCode = node.kind === 'function' || node.kind === 'method' || node.kind === 'class';
  return (
    node.role === 'source' &&
    isCode &&
    node.removable &&
    !node.implicit &&
    !(node.holder && node.visibility === 'private')
  );
}

/** `subjects` are the definitions that tests are about, less those that the rest of the project stands on. */
export function groupAnchors(graph: Graph, about: Subjects, subjects: readonly Node[]): Anchor[] {
  const topLevel = groupBy(
    subjects.filter(({ holder }) => !holder),
    ({ file }) => file,
  );
  return [
    ...[...groupBy(subjects, (node) => node.parent ?? node.file).values()].flatMap(families),
    ...[...topLevel].flatMap(([file, nodes]) => parts(nodes, `it works with its neighbours in ${file}`)),
    ...testAnchors(graph, about, new Set(subjects)),
    ...[...topLevel].flatMap(([file, nodes]) => wholeModule(graph, file, nodes)),
  ];
}

/** Siblings that share a word, and also a link, a test or their place in the file. */
function families(siblings: readonly Node[]): Anchor[] {
  return unique(siblings.flatMap(({ ownName }) => keywords(ownName))).flatMap((word) => {
    const named = siblings.filter(({ ownName }) => mentions(keywords(ownName), word));
    if (named.length > MAX_FAMILY) return [];
    const areKin = (a: Node, b: Node): boolean => areLinked(a, b) || areAdjacent(a, b);
    return connectedParts(named, (node) => named.filter((other) => areKin(node, other))).map(
      (seeds): Anchor => ({
        kind: 'family',
        seeds,
        reason: `it is one of ${seeds.map(({ ownName }) => ownName).join(', ')}`,
      }),
    );
  });
}

/** What a test file or class is about, where it holds most of the tests about that. */
function testAnchors(graph: Graph, about: Subjects, subjects: ReadonlySet<Node>): Anchor[] {
  const byClass = groupBy(
    [...graph.tests.values()].filter(({ holder }) => holder),
    ({ holder }) => holder?.id ?? '',
  );
  return [...graph.testsByFile, ...byClass].flatMap(([name, tests]) => {
    const group = new Set<TestFunction>(tests);
    const own = unique(tests.flatMap((test) => [...(about.of.get(test) ?? [])])).filter((node) => {
      const all = [...(about.testsAbout.get(node) ?? [])];
      return subjects.has(node) && 2 * all.filter((test) => group.has(test)).length > all.length;
    });
    return parts(
      own.filter((node) => node === topOf(node) || !own.includes(topOf(node))),
      `${name} is about it`,
    );
  });
}

function parts(nodes: readonly Node[], reason: string): Anchor[] {
  const found = connectedParts(nodes, (node) => nodes.filter((other) => areLinked(node, other)));
  return found.map((seeds) => ({ kind: 'part', seeds, reason }));
}

function wholeModule(graph: Graph, file: string, seeds: readonly Node[]): Anchor[] {
  const code = (graph.files.get(file) ?? [])
    .filter(canAnchor)
    .filter(({ visibility }) => visibility !== 'private');
  const isWhole =
    2 * seeds.length > code.length && sum(code.map(({ lineCount }) => lineCount)) <= MAX_LOOSE_MODULE_LINES;
  if (!isWhole || GRAB_BAG.test(posix.basename(file))) return [];
  return [{ kind: 'module', seeds: unique([...seeds, ...code]), reason: `it is part of ${file}` }];
}

/** Those with more than one member. `neighbours` must be symmetric. */
function connectedParts(nodes: readonly Node[], neighbours: (node: Node) => Node[]): Node[][] {
  const seen = new Set<Node>();
  return nodes.flatMap((node) => {
    if (seen.has(node)) return [];
    const part = closure([node], neighbours);
    for (const member of part) seen.add(member);
    return part.size > 1 ? [nodes.filter((each) => part.has(each))] : [];
  });
}

const supportCache = new WeakMap<Node, Set<Node>>();

/** A definition and what it leans on, less the helpers that many others lean on too. */
function supportOf(node: Node): Set<Node> {
  let support = supportCache.get(node);
  if (!support) {
    const used = withMembers(node).flatMap(({ uses }) =>
      uses.filter((link) => isCertain(link) && link.kind !== 'annotates'),
    );
    support = new Set(used.map((link) => link.node).filter((each) => each.kind !== 'value' && !isHub(each)));
    supportCache.set(node, support);
  }
  return support;
}

function isHub(node: Node): boolean {
  const users = node.users.filter(
    (link) => link.node.role === 'source' && isCertain(link) && link.kind !== 'annotates',
  );
  const others = users
    .map((link) => (node.holder ? link.node : topOf(link.node)))
    .filter((user) => user !== node);
  return unique(others).length > MAX_HELPER_USERS;
}

/** One uses the other, or both use the same private helper. */
function areLinked(a: Node, b: Node): boolean {
  const [ofA, ofB] = [supportOf(a), supportOf(b)];
  return (
    ofA.has(b) || ofB.has(a) || [...ofA].some((helper) => helper.visibility === 'private' && ofB.has(helper))
  );
}

function areAdjacent(a: Node, b: Node): boolean {
  const follows = (first: Node, second: Node): boolean => {
    const gap = (second.lines[0]?.[0] ?? 0) - (first.lines.at(-1)?.[1] ?? 0);
    return gap > 0 && gap <= 3;
  };
  return follows(a, b) || follows(b, a);
}
