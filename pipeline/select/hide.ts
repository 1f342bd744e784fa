import { closure, unique } from '../../base/collections.js';
import { oncePer } from '../../base/once-per.js';
import { type Graph, type Node, type TestFunction, withHolders, withMembers } from '../graph/graph.js';
import { withOrphans } from './orphans.js';
import { type Reach, spreadsTo } from './reach.js';
import { type Refusal, refuse } from './refusal.js';

/** What leaves the suite with a feature. */
export interface Hiding {
  status: 'hidden';
  readonly definitions: Set<Node>;
  /** Test files that go whole. */
  files: Set<string>;
  /** In the suite's order. Some only share a class or file with those that reach the feature. */
  tests: TestFunction[];
  /** Examples in the removed code's own documentation. They are not graded. */
  examples: TestFunction[];
}

export function planHiding(graph: Graph, removed: ReadonlySet<Node>, reach: Reach): Hiding | Refusal {
  const isExample = (test: TestFunction): boolean => graph.codebase.roleOf(test.file) !== 'test';
  const examples = unique([...removed].flatMap(({ hosts }) => hosts));
  const stranded = [...reach.tests].find(
    (test) => isExample(test) && !examples.includes(test) && !goesWithFile(graph, test, removed),
  );
  if (stranded)
    return refuse('entangled-tests', `the example ${stranded.id} needs it, and documentation stays`);

  const hit = [...reach.tests].filter((test) => !isExample(test));
  const files = new Set(hit.filter(({ node }) => !node).map(({ file }) => file));
  const starts = [...reach.tainted, ...hit.flatMap((test) => placeToCut(test, reach.tests) ?? [])];
  const definitions = closure(
    [...starts, ...[...files].flatMap((file) => graph.files.get(file) ?? [])],
    (node) => {
      if (node.removable && node.kind !== 'statement') return spreadsTo(node);
      if (!node.holder) files.add(node.file);
      return [...spreadsTo(node), ...(node.holder ? [node.holder] : (graph.files.get(node.file) ?? []))];
    },
  );
  const shared = [...files].find((file) => !graph.testsByFile.has(file) && supportsOtherFiles(graph, file));
  if (shared) return refuse('entangled-tests', `${shared} uses it in code that cannot be taken out alone`);

  const isHidden = (test: TestFunction): boolean =>
    files.has(test.file) || [test.node, test.holder].some((node) => node && definitions.has(node));
  const touched = new Set([
    ...files,
    ...[...definitions].flatMap(({ hosts }) => hosts.map(({ file }) => file)),
  ]);
  const tests = [...touched]
    .map((file) => graph.testsByFile.get(file) ?? [])
    .sort(([a], [b]) => (a?.place ?? 0) - (b?.place ?? 0))
    .flatMap((inFile) => inFile.filter(isHidden));
  // Few candidates are ever cut.
  const withAllOrphans = oncePer(() => withOrphans(graph, definitions, new Set(tests)));
  return {
    status: 'hidden',
    get definitions() {
      return withAllOrphans();
    },
    files,
    tests,
    examples: unique([...examples, ...[...reach.tests].filter(isExample)]),
  };
}

/** A module's own example goes when nothing of the module is left. */
function goesWithFile(graph: Graph, { file, node }: TestFunction, removed: ReadonlySet<Node>): boolean {
  return !node && (graph.files.get(file)?.every((each) => removed.has(each)) ?? false);
}

/** An inherited test is hidden with the class that runs it, so that the other subclasses keep it. */
function placeToCut({ node, holder }: TestFunction, hit: ReadonlySet<TestFunction>): Node | undefined {
  const allHit = (host: Node): boolean =>
    withMembers(host).every(({ hosts }) => hosts.every((test) => hit.has(test)));
  const isInherited = node && holder && !withHolders(node).includes(holder);
  return isInherited && !allHit(node) && allHit(holder) ? holder : node;
}

function supportsOtherFiles(graph: Graph, file: string): boolean {
  return (graph.files.get(file) ?? []).some(
    ({ implicit, users }) => implicit || users.some(({ node }) => node.file !== file),
  );
}
