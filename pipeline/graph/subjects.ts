import { addTo, groupBy } from '../../base/collections.js';
import type { Tree } from '../../tree/tree.js';
import { guideWords } from './documents.js';
import { type EntryPoint, findEntryPoints, wayInto } from './entry-points.js';
import { type FileSubjects, usedDirectly } from './file-subjects.js';
import { type Graph, keywordsOfTest, type Node, type TestFunction, withHolders } from './graph.js';
import { findLookups, type Lookups } from './lookups.js';
import { findTemplates, type Templates } from './templates.js';
import { type Keywords, mentions } from './words.js';

/** What tests are about, as opposed to what they merely use or pass through. */
export interface Subjects {
  of: ReadonlyMap<TestFunction, ReadonlySet<Node>>;
  testsAbout: ReadonlyMap<Node, ReadonlySet<TestFunction>>;
  entryPoints: ReadonlyMap<Node, EntryPoint>;
  lookups: Lookups;
  templates: Templates;
  keywords: Keywords;
  /** The word that sets a definition's name apart from the others. */
  keywordOf(node: Node): string | undefined;
  /** The source definitions that have the same keyword. */
  namesakes(node: Node): readonly Node[];
  /** How many source definitions have a word in their names. */
  frequency(word: string): number;
  /** Whether the project's own guides may speak of it. */
  isInGuides(node: Node): boolean;
}

/** A definition that more test files than this use directly is a tool of the suite, such as a client or a runner. */
const TOOL_FILES = 2;
const TOOL_SHARE = 0.15;

export function findSubjects(graph: Graph, ofFiles: FileSubjects, tree: Tree): Subjects {
  const { keywords } = graph;
  const documented = guideWords(tree);
  const source = [...graph.nodes.values()].filter(
    ({ role, kind }) => role === 'source' && kind !== 'statement',
  );
  const byWord = new Map<string, Set<Node>>();
  for (const node of source) for (const word of keywords(node.ownName)) addTo(byWord, word, [node]);
  const frequency = (word: string): number => byWord.get(word)?.size ?? 0;
  const rarest = new Map(
    source.map((node) => [node, keywords(node.ownName).sort((a, b) => frequency(a) - frequency(b))[0]]),
  );
  const keywordOf = (node: Node): string | undefined => rarest.get(node);

  const direct = new Map([...graph.tests.values()].map((test) => [test, usedBy(test)]));
  const tools = findTools(direct, graph.testsByFile.size);
  const entryPoints = findEntryPoints(graph);
  // Every test of a command names the program, and every test of a route the client. Those are not its subjects.
  const waysIn = new Map([...entryPoints].map(([node, entry]) => [node, wayInto(entry, entryPoints)]));
  const subjects = new Map<TestFunction, Set<Node>>();
  const testsAbout = new Map<Node, Set<TestFunction>>();

  for (const [test, used] of direct) {
    const words = keywordsOfTest(graph, test);
    const isNamed = (node: Node): boolean => mentions(words, rarest.get(node) ?? '\0');
    const passed = new Set([...test.ran].flatMap((node) => waysIn.get(node) ?? []));
    const about = [
      ...[...used].filter(
        (node) => isNamed(node) || !(tools.has(node) || ofFiles.get(test.file)?.get(node) === false),
      ),
      ...[...new Set([...test.ran].flatMap(withHolders))].filter((node) => !node.implicit && isNamed(node)),
    ].filter((node) => !passed.has(node));
    subjects.set(test, new Set(about));
    for (const node of about) addTo(testsAbout, node, [test]);
  }
  const byKeyword = groupBy(source.filter(keywordOf), keywordOf);
  return {
    of: subjects,
    testsAbout,
    entryPoints,
    lookups: findLookups(graph, tree),
    templates: findTemplates(graph, tree),
    keywords,
    frequency,
    isInGuides: ({ ownName }) => documented.has(ownName),
    keywordOf,
    namesakes: (node) => byKeyword.get(rarest.get(node)) ?? [],
  };
}

/** A call of a constructor or another implicit method is a use of the class. */
function usedBy(test: TestFunction): Set<Node> {
  return new Set(usedDirectly(test).map(({ node }) => (node.implicit && node.holder ? node.holder : node)));
}

function findTools(direct: ReadonlyMap<TestFunction, ReadonlySet<Node>>, testFiles: number): Set<Node> {
  const filesOf = new Map<Node, Set<string>>();
  for (const [{ file }, used] of direct) for (const node of used) addTo(filesOf, node, [file]);
  const limit = Math.max(TOOL_FILES, TOOL_SHARE * testFiles);
  return new Set([...filesOf].filter(([, files]) => files.size > limit).map(([node]) => node));
}

/** Whether it is a route, a command or a job. A `handler` may be only a hook. */
export function isKnownEntryPoint({ entryPoints }: Subjects, node: Node): boolean {
  return (entryPoints.get(node)?.kind ?? 'handler') !== 'handler';
}
