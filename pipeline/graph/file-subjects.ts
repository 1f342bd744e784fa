import { posix } from 'node:path';
import { closure, groupBy, sum, unique } from '../../base/collections.js';
import { type Graph, isCertain, type Link, type Node, type TestFunction, topOf } from './graph.js';
import { splitName } from './words.js';

/** For each test file, the top-level definitions that it names, and whether it is about each. */
export type FileSubjects = ReadonlyMap<string, ReadonlyMap<Node, boolean>>;

/** The names whose results a test's assertions look at. */
export type Checked = (test: TestFunction) => ReadonlySet<string>;

/** How one test file uses one definition. */
interface Usage {
  node: Node;
  file: string;
  /** The file's tests that name it. */
  tests: readonly TestFunction[];
  testsInFile: number;
  /** The other test files that name it. */
  elsewhere: readonly string[];
}

const ENOUGH_POINTS = 2;

export function chooseFileSubjects(graph: Graph, checked: Checked): FileSubjects {
  const uses = [...graph.tests.values()].flatMap((test) => namedBy(test).map((node) => ({ test, node })));
  const subjects = new Map([...graph.testsByFile.keys()].map((file) => [file, new Map<Node, boolean>()]));
  for (const [node, ofNode] of groupBy(uses, (use) => use.node)) {
    const users = ofNode.map(({ test }) => test);
    const byFile = groupBy(users, ({ file }) => file);
    for (const [file, tests] of byFile) {
      const elsewhere = [...byFile.keys()].filter((other) => other !== file);
      const usage = { node, file, tests, elsewhere, testsInFile: graph.testsByFile.get(file)?.length ?? 0 };
      subjects.get(file)?.set(node, pointsFor(graph, usage, checked) >= ENOUGH_POINTS);
    }
  }
  return subjects;
}

/** Adds up weak signs. None is sure, since tests are also named after their tools, and check what those return. */
function pointsFor(
  graph: Graph,
  { node, file, tests, testsInFile, elsewhere }: Usage,
  checked: Checked,
): number {
  const called = tests.filter(({ id }) => spells(id.slice(file.length), node.ownName)).length;
  const examined = tests.filter((test) => checked(test).has(node.ownName)).length;
  const ran = [...lineageOf(node)].some(({ ranBy }) => tests.some((test) => ranBy.has(test)));
  const signs: [holds: boolean, points: number][] = [
    [isNamesake(graph, file, node), 3],
    [isSame(graph, stemOf(file), stemOf(node.file)), 2],
    [called > 0, ran ? 2 : 1],
    [called > 1 && 3 * called >= tests.length, 1],
    [examined > 0, examined === tests.length ? 2 : 1],
    [examined > 0 && elsewhere.length <= 1, 1],
    [examined > 1 && 3 * examined >= 2 * testsInFile, 2],
    [!ran && examined === 0, -2],
    [elsewhere.some((other) => isNamesake(graph, other, node)), -1],
    [isFailure(graph, node) && called === 0, -2],
  ];
  return sum(signs.map(([holds, points]) => (holds ? points : 0)));
}

function isNamesake(graph: Graph, file: string, { ownName }: Node): boolean {
  return isSame(graph, stemOf(file), ownName) && !isErrorName(graph, ownName);
}

function stemOf(file: string): string {
  return posix.parse(file).name;
}

function isSame({ keywords }: Graph, a: string, b: string): boolean {
  return keywords(a).length > 0 && keywords(a).join('') === keywords(b).join('');
}

/** Whether some words in a row make up a name, however either is cased and spaced. */
function spells(title: string, name: string): boolean {
  const words = splitName(title);
  const letters = name.replaceAll('_', '').toLowerCase();
  return words.some((_, first) =>
    words.some((__, last) => [letters, `${letters}s`].includes(words.slice(first, last + 1).join(''))),
  );
}

function lineageOf(node: Node): Set<Node> {
  const isParent = ({ kind }: Link): boolean => kind === 'inherits' || kind === 'aliases';
  return closure([node], ({ uses }) => uses.filter(isParent).map((link) => link.node));
}

export function isFailure(graph: Graph, node: Node): boolean {
  return [...lineageOf(node)].some(({ ownName }) => isErrorName(graph, ownName));
}

function isErrorName({ codebase }: Graph, name: string): boolean {
  return codebase.conventions.vocabulary.exceptionSuffixes.some((suffix) => name.endsWith(suffix));
}

/** The source definitions that a test names or calls, itself or through the helpers in its file. */
export function usedDirectly({ node, holder }: TestFunction): Link[] {
  if (node?.role !== 'test') return [];
  const setUp = holder ? [holder, ...holder.members.filter(({ implicit }) => implicit)] : [];
  const own = closure([node, ...setUp], (each) => [
    ...each.uses.map((link) => link.node).filter(({ role, file }) => role === 'test' && file === each.file),
    ...(each.hosts.length > 0 ? [] : each.members),
  ]);
  return [...own]
    .flatMap(({ uses }) => uses)
    .filter(({ node, kind }) => node.role === 'source' && kind !== 'annotates');
}

function namedBy(test: TestFunction): Node[] {
  const named = usedDirectly(test).filter(isCertain);
  return unique(named.map(({ node }) => topOf(node)));
}
