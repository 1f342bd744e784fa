import { posix } from 'node:path';
import { closure, groupBy, lookUp, sum } from '../../base/collections.js';
import { oncePer } from '../../base/once-per.js';
import { fileOfTest, functionOfTest, type TestId } from '../../dataset/schema/test-id.js';
import type {
  Codebase,
  Definition,
  DefinitionId,
  Edge,
  EdgeKind,
  TestLocation,
} from '../../extractors/seam/codebase.js';
import type { Calls, CodeLocation } from '../../extractors/seam/test-run.js';
import type { Baseline } from '../baseline/baseline.js';
import { type Keywords, keywordsWithout } from './words.js';

/** One end of an edge, as seen from the other. */
export interface Link {
  node: Node;
  kind: EdgeKind;
  neededAtImport: boolean;
}

/** A definition, with what the parser and the trace know of its neighbours. */
export interface Node extends Definition {
  /** The last part of its name. */
  ownName: string;
  lineCount: number;
  holder: Node | undefined;
  members: Node[];
  uses: Link[];
  users: Link[];
  /** The tests that ran it or one of its members. */
  ranBy: Set<TestFunction>;
  /** The files whose import ran it. */
  ranOnImportOf: Set<string>;
  /** It ran while the tests were being collected. */
  ranOutsideTests: boolean;
  /** The tests that are written in it, or that it runs as their class. */
  hosts: TestFunction[];
}

/** A test with all of its parameters. Tests are hidden by the function, never by the case. */
export interface TestFunction {
  id: string;
  file: string;
  /** In the suite's order. */
  place: number;
  location: TestLocation;
  /** Where it is written, unless it goes only with its file. */
  node: Node | undefined;
  /** The class that runs it, which may have inherited it. */
  holder: Node | undefined;
  cases: TestId[];
  stableCases: TestId[];
  /** The source definitions that it ran. */
  ran: Set<Node>;
}

export interface Graph {
  codebase: Codebase;
  nodes: ReadonlyMap<DefinitionId, Node>;
  /** Each file's top-level definitions. */
  files: ReadonlyMap<string, Node[]>;
  tests: ReadonlyMap<string, TestFunction>;
  testsByFile: ReadonlyMap<string, TestFunction[]>;
  keywords: Keywords;
  /** The definitions that one case of a test ran. */
  ranIn(test: TestId): Node[];
}

type NodesAt = (locations?: Iterable<CodeLocation>) => Node[];
type Locate = (location: CodeLocation) => Node | undefined;

/** Joins what the source says with what the trace saw. */
export function buildGraph(
  codebase: Codebase,
  { traced, stable }: Pick<Baseline, 'traced' | 'stable'>,
): Graph {
  const nodes = createNodes(codebase);
  const locate: Locate = oncePer((location) => nodes.get(codebase.locate(location) ?? ''));
  const nodesAt: NodesAt = (locations = []) => [...locations].flatMap((each) => locate(each) ?? []);

  const isStable = new Set(stable);
  const tests = [...groupBy(traced.collected, functionOfTest)].map(([id, cases], place): TestFunction => {
    const location = codebase.locateTest(id);
    return {
      id,
      file: fileOfTest(id),
      place,
      location,
      node: location.kind === 'file' ? undefined : nodes.get(location.definition),
      holder: location.kind === 'function' ? nodes.get(location.holder ?? '') : undefined,
      cases,
      stableCases: cases.filter((test) => isStable.has(test)),
      ran: new Set(),
    };
  });
  addRuns(tests, traced.calls, nodesAt);
  addEdges(nodes, [...codebase.edges, ...observedEdges(traced.calls, locate)]);

  const topLevel = [...nodes.values()].filter(({ holder }) => !holder);
  return {
    codebase,
    nodes,
    files: groupBy(topLevel, ({ file }) => file),
    tests: new Map(tests.map((test) => [test.id, test])),
    testsByFile: groupBy(tests, ({ file }) => file),
    keywords: keywordsWithout(codebase.conventions.fillerWords),
    ranIn: (test) => nodesAt(traced.calls.byTest.get(test)),
  };
}

/** Those of its file's name and its own. */
export function keywordsOfTest({ keywords }: Graph, { id, file }: TestFunction): string[] {
  return keywords(`${posix.parse(file).name} ${id.slice(file.length)}`);
}

/** A definition and the classes around it, innermost first. */
export function withHolders(node: Node | undefined): Node[] {
  return node ? [node, ...withHolders(node.holder)] : [];
}

/** A definition and all that it contains. */
export function withMembers(node: Node): Node[] {
  return node.members.length === 0 ? [node] : [node].concat(...node.members.map(withMembers));
}

/** Classes and all that they inherit from, nearest first. */
export function withBases(classes: Iterable<Node>): Set<Node> {
  return closure(classes, ({ uses }) => uses.flatMap(({ kind, node }) => (kind === 'inherits' ? node : [])));
}

export function totalLines(nodes: readonly Pick<Node, 'lineCount'>[]): number {
  return sum(nodes.map(({ lineCount }) => lineCount));
}

export function topOf(node: Node): Node {
  return node.holder ? topOf(node.holder) : node;
}

export function hasLine({ lines }: Pick<Definition, 'lines'>, line: number): boolean {
  return lines.some(([first, last]) => first <= line && line <= last);
}

export function isCallable({ kind }: Definition): boolean {
  return kind === 'function' || kind === 'method';
}

/** Whether the source spells the link out, so that it cannot be a coincidence of names. */
export function isCertain({ kind }: Link): boolean {
  return kind !== 'names' && kind !== 'guesses' && kind !== 'observed';
}

function createNodes({ definitions, isMigrated }: Codebase): Map<DefinitionId, Node> {
  const nodes = new Map<DefinitionId, Node>();
  for (const definition of definitions.values()) {
    const holder = nodes.get(definition.parent ?? '');
    const node: Node = {
      ...definition,
      // Migrations stay. They would spell the model out, and leave its table without one.
      removable: definition.removable && !isMigrated?.(definition.id),
      ownName: definition.name.slice(holder ? holder.name.length + 1 : 0),
      lineCount: sum(definition.lines.map(([first, last]) => last - first + 1)),
      holder,
      members: [],
      uses: [],
      users: [],
      ranBy: new Set(),
      ranOnImportOf: new Set(),
      ranOutsideTests: false,
      hosts: [],
    };
    holder?.members.push(node);
    nodes.set(node.id, node);
  }
  return nodes;
}

function addRuns(tests: readonly TestFunction[], calls: Calls, nodesAt: NodesAt): void {
  for (const test of tests) {
    for (const host of new Set([test.node, test.holder])) host?.hosts.push(test);
    for (const testCase of test.cases) {
      for (const node of nodesAt(calls.byTest.get(testCase))) if (node.role === 'source') test.ran.add(node);
    }
    for (const node of test.ran) for (const each of withHolders(node)) each.ranBy.add(test);
  }
  for (const [file, locations] of calls.byImport)
    for (const node of nodesAt(locations)) node.ranOnImportOf.add(file);
  for (const node of nodesAt(calls.outsideTests)) node.ranOutsideTests = true;
}

function observedEdges({ pairs }: Calls, locate: Locate): Edge[] {
  const edges = new Map<string, Edge>();
  for (const [caller, callee] of pairs) {
    const [from, to] = [locate(caller), locate(callee)];
    // A call of a nested function is a callback, and says nothing of the function around it.
    if (!from || from === to || to?.role !== 'source' || callee.name.split('.').at(-1) !== to.ownName)
      continue;
    edges.set(`${from.id}\0${to.id}`, { from: from.id, to: to.id, kind: 'observed', neededAtImport: false });
  }
  return [...edges.values()];
}

function addEdges(nodes: ReadonlyMap<DefinitionId, Node>, edges: readonly Edge[]): void {
  for (const { from, to, kind, neededAtImport } of edges) {
    const [user, used] = [lookUp(nodes, from), lookUp(nodes, to)];
    if (kind === 'guesses' && !isPlausible(user, used)) continue;
    user.uses.push({ node: used, kind, neededAtImport });
    used.users.push({ node: user, kind, neededAtImport });
  }
}

/** An edge that rests on an attribute's name counts if a test ran both ends, or if the name is unlikely to be used elsewhere. */
function isPlausible(user: Node, used: Node): boolean {
  if (user.role === 'test') return user.hosts.some((test) => used.ranBy.has(test));
  if (used.visibility === 'private' || used.visibility === 'internal') return true;
  for (const test of user.ranBy) if (used.ranBy.has(test)) return true;
  return false;
}
