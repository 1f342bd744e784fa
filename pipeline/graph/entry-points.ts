import { addTo, closure } from '../../base/collections.js';
import type { Registration } from '../../extractors/seam/codebase.js';
import {
  type Graph,
  isCertain,
  keywordsOfTest,
  type Node,
  type TestFunction,
  topOf,
  withHolders,
  withMembers,
} from './graph.js';
import { mentions } from './words.js';

/** A definition that tests reach through a framework: a route, a command, a job, or a handler of some other sort. */
export interface EntryPoint {
  node: Node;
  kind: Registration['kind'];
  /** Its path, or its name as a command. */
  label: string;
  /** A command's name after those of its parents, without the program's. */
  fullName: string;
  /** The router or the parent command that it is registered with. */
  group: Node | undefined;
  registrations: Registration[];
  /** The tests that are about it, and do not merely call it to set up another. */
  testsAbout: Set<TestFunction>;
}

/** A library's sample applications are tested too, and are no features of it. */
const SAMPLES = /^(docs?|examples?|samples?|demos?|tutorials?)([_-][^/]*)?\//;

export function findEntryPoints(graph: Graph): Map<Node, EntryPoint> {
  const entries = [...graph.nodes.values()]
    .filter(mayBeEntryPoint)
    .flatMap((node) => toEntryPoint(graph, node) ?? []);

  const byTest = new Map<TestFunction, Set<EntryPoint>>();
  for (const entry of entries) for (const test of entry.node.ranBy) addTo(byTest, test, [entry]);
  for (const [test, ran] of byTest)
    for (const entry of chooseSubjects(graph, test, [...ran])) entry.testsAbout.add(test);
  const byNode = new Map(entries.map((entry) => [entry.node, entry]));
  // The program itself may be handed to something that has no commands, such as a plug-in manager.
  const isSubgroup = (parent: EntryPoint): boolean =>
    parent.group !== undefined &&
    (byNode.has(parent.group) || entries.some((other) => other !== parent && other.group === parent.group));
  for (const entry of entries) {
    const line = closure([entry], ({ group }) => {
      const parent = group && byNode.get(group);
      return parent && isSubgroup(parent) ? [parent] : [];
    });
    const labels = [...line].map(({ label }) => label);
    entry.fullName = labels.reverse().join(' ');
  }
  return byNode;
}

/** What a call passes on its way to a route or a command: its parents, and the project's own dispatching code. */
export function wayInto({ node, kind }: EntryPoint, all: ReadonlyMap<Node, EntryPoint>): Node[] {
  const parents = closure([node], (each) =>
    [all.get(each)?.group ?? []].flat().filter((group) => all.has(group)),
  );
  const callers = closure(isRequested({ kind }) ? withMembers(node) : [], ({ users }) =>
    users
      .filter((link) => link.kind === 'observed' && link.node.role === 'source' && !all.has(link.node))
      .map((link) => link.node),
  );
  return [...parents, ...callers].flatMap(withHolders).filter((each) => !withHolders(each).includes(node));
}

/** A value that holds routes or commands, and is itself mounted. It never runs, so no test is about it. */
export function asRouter({ codebase }: Graph, node: Node): EntryPoint | undefined {
  const registrations = node.kind === 'value' ? codebase.registrations(node.id) : [];
  if (registrations.length === 0) return undefined;
  const label = node.ownName;
  return {
    node,
    kind: 'router',
    label,
    fullName: label,
    group: undefined,
    registrations,
    testsAbout: new Set(),
  };
}

/** Whether a user asks for it, by a request or a command line. */
export function isRequested({ kind }: Pick<EntryPoint, 'kind'>): boolean {
  return kind === 'route' || kind === 'command';
}

function mayBeEntryPoint({ role, kind, removable, ranBy, file }: Node): boolean {
  return role === 'source' && kind !== 'value' && removable && ranBy.size > 0 && !SAMPLES.test(file);
}

function toEntryPoint(graph: Graph, node: Node): EntryPoint | undefined {
  const all = graph.codebase.registrations(node.id);
  const known = all.filter(({ kind }) => kind !== 'handler');
  const labelled = known.filter(({ label }) => label !== undefined);
  // The name under which a command is added to its parent outranks its own.
  const first = labelled.find(({ entry }) => entry) ?? labelled[0] ?? known[0] ?? all[0];
  if (!first || (known.length === 0 && !isCalledFromOutside(node, all))) return undefined;
  const label = (first.kind === 'handler' ? undefined : first.label) ?? node.ownName;
  return {
    node,
    kind: first.kind,
    label,
    fullName: label,
    group: graph.nodes.get((known.find(({ group }) => group) ?? first).group ?? ''),
    registrations: known.length > 0 ? known : all.filter((each) => each.entry || each === first),
    testsAbout: new Set(),
  };
}

/** The source definitions that were seen to call it, less its own decorators. */
function callersOf(node: Node): Node[] {
  const wrappers = withMembers(node).flatMap(({ uses }) => uses.filter(({ kind }) => kind === 'loads'));
  return withMembers(node)
    .flatMap(({ users }) => users.filter(({ kind }) => kind === 'observed').map((link) => link.node))
    .filter((caller) => caller.role === 'source' && topOf(caller) !== node)
    .filter((caller) => !wrappers.some((link) => topOf(link.node) === topOf(caller)));
}

/** Where the registration is not a known route or command, the trace must show that a framework called it. */
function isCalledFromOutside(node: Node, registrations: readonly Registration[]): boolean {
  const isTable = ({ id }: Node): boolean => registrations.some(({ entry }) => entry?.holder === id);
  const isNamed = node.users.some((link) => isCertain(link) && !isTable(link.node));
  return !isNamed && callersOf(node).length === 0;
}

/** A test is about the entry point that fewest tests call, and those in its name. The rest is set-up, such as a login. */
function chooseSubjects(graph: Graph, test: TestFunction, ran: readonly EntryPoint[]): EntryPoint[] {
  // An error handler is rare, yet a test that meets it is about the route that failed.
  const known = ran.filter(isRequested);
  const called = known.length > 0 ? known : ran;
  const fewest = Math.min(...called.map(({ node }) => node.ranBy.size));
  const words = keywordsOfTest(graph, test);
  const isNamed = ({ node, label }: EntryPoint): boolean =>
    graph.keywords(`${node.ownName} ${fixedPart(label)}`).some((word) => mentions(words, word));
  const isParent = ({ node }: EntryPoint): boolean =>
    ran.some((other) => other.group === node || other.node.holder === node);
  return ran
    .filter((entry) => !isParent(entry))
    .filter((entry) => (called.includes(entry) && entry.node.ranBy.size === fewest) || isNamed(entry));
}

/** A path without its parameters and the marks of a pattern. */
export function fixedPart(label: string): string {
  return label
    .replace(/\(.*\)|<[^>]*>|\{[^}]*\}|(?<=\/):\w+|[\\^$?*+]/g, '')
    .replace(/\/{2,}/g, '/')
    .replace(/(?<=.)\/$/, '');
}

/** A request without its method. */
export function pathOf(request: string): string {
  return request.replace(/^[A-Z]+ /, '');
}
