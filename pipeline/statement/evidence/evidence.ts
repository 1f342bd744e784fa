import { closure, groupBy, lookUp, unique } from '../../../base/collections.js';
import { functionOfTest, type TestId } from '../../../dataset/schema/test-id.js';
import type { LineKey, Observation, ObservationOf, Observed } from '../../../extractors/seam/observation.js';
import type { StatedTwist } from '../../../extractors/seam/rewriter.js';
import type { Mention } from '../../../extractors/seam/study.js';
import type { Coverage } from '../../../extractors/seam/test-run.js';
import type { Tree } from '../../../tree/tree.js';
import { type Graph, isCallable, type Node, type TestFunction, withMembers } from '../../graph/graph.js';
import type { History } from '../../history/history.js';
import { bySourceOrder, type Candidate } from '../../select/candidate.js';
import { findReach } from '../../select/reach.js';
import { isOwnLine, type SourceNotes } from './source-notes.js';

export interface Findings {
  graph: Graph;
  notes: SourceNotes;
  candidate: Candidate;
  /** The removed definitions whose names a solution must use. */
  required: ReadonlySet<Node>;
  workspace: Tree;
  /** The same with the hidden tests and their data, where examples are made. */
  withTests?: Tree;
  /** For a task from scratch: a sentence on what a solution may import. */
  environment: string | undefined;
  /** The hidden tests that are graded. */
  graded: readonly TestId[];
  coverage: Coverage;
  observed: Observed;
  /** Only in a variant. */
  twists?: readonly StatedTwist[];
  history?: History;
}

/** All that is known of one feature, from which its facts are drawn. */
export interface FeatureEvidence extends Findings {
  /** The required definitions, in the source's order. */
  named: Node[];
  /** The graded cases of each hidden test function. */
  tests: ReadonlyMap<TestFunction, TestId[]>;
  /** The tests that need a definition. */
  testsOf(node: Node): TestId[];
  /** The tests that ran one line of it. */
  testsAt(node: Node, line: number): TestId[];
  /** The required definition under which a helper's behaviour is told. */
  ownerOf(node: Node): Node;
  /** The removed function that a line belongs to. */
  nodeAt(line: LineKey | null): Node | undefined;
  /** The observations of one kind that graded tests gave. */
  seen<Event extends Observation['event']>(event: Event): ObservationOf<Event>[];
  /** What a test spells out, itself or in its fixtures and helpers. */
  demandsOf(test: TestFunction): Mention[];
  /** The same, for the function of one case. */
  demandsOfCase(test: TestId): Mention[];
}

export function gatherEvidence(findings: Findings): FeatureEvidence {
  const { graph, candidate, required, graded, coverage } = findings;
  const tests = new Map(
    [...groupBy(graded, functionOfTest)].map(([id, cases]) => [lookUp(graph.tests, id), cases]),
  );
  const isGraded = new Set(graded);
  const among = (ran: readonly ReadonlySet<TestId>[]): TestId[] =>
    graded.filter((test) => ran.some((some) => some.has(test)));

  const testsOf = remembered((node: Node): TestId[] => {
    const parts = withMembers(node);
    // A constant is never run, so it is needed by whoever needs its readers.
    const readers = node.kind === 'value' ? node.users.map((link) => link.node).filter(isCallable) : [];
    const ran = [...parts, ...readers.filter((reader) => candidate.removed.has(reader))].flatMap((part) =>
      [...(coverage.get(part.file) ?? [])].filter(([line]) => isOwnLine(part, line)).map(([, some]) => some),
    );
    const users = readers.flatMap((reader) => (candidate.removed.has(reader) ? [] : [...reader.ranBy]));
    const naming = [...findReach(graph, [node]).tainted].flatMap(({ hosts }) => hosts);
    const found = among([...ran, new Set([...users, ...naming].flatMap(({ cases }) => cases))]);
    return found.length === 0 && node.kind === 'value' && node.holder ? testsOf(node.holder) : found;
  });

  const demandsOf = remembered((test: TestFunction) => [...partsOf(test)].flatMap(findings.notes.mentionsOf));

  return {
    ...findings,
    named: [...required].sort(bySourceOrder),
    tests,
    testsOf,
    testsAt: (node, line) =>
      isCallable(node) ? among([coverage.get(node.file)?.get(line) ?? new Set()]) : testsOf(node),
    ownerOf: remembered((node) => {
      const owner = findOwner(findings, node);
      return owner.constructs && owner.holder && required.has(owner.holder) ? owner.holder : owner;
    }),
    nodeAt: remembered((key) => {
      const [, file, line] = /^(.*):(\d+)$/.exec(key ?? '') ?? [];
      return [...candidate.removed].find((node) => node.file === file && isOwnLine(node, Number(line)));
    }),
    seen: <Event extends Observation['event']>(event: Event) =>
      findings.observed.observations.filter(
        (each): each is ObservationOf<Event> => each.event === event && isGraded.has(each.test),
      ),
    demandsOf,
    demandsOfCase(id) {
      const test = graph.tests.get(functionOfTest(id));
      return test ? demandsOf(test) : [];
    },
  };
}

function findOwner({ candidate, required }: Findings, node: Node): Node {
  const upwards = closure([node], (each) =>
    required.has(each)
      ? []
      : [...each.users.map((link) => link.node), ...(each.holder ? [each.holder] : [])].filter((user) =>
          candidate.removed.has(user),
        ),
  );
  const owners = [...upwards].filter((each) => required.has(each));
  const functions = owners.filter(isCallable);
  const holders = unique(functions.map(({ holder }) => holder));
  const shared = functions.length > 1 && holders.length === 1 ? holders[0] : undefined;
  return (shared && required.has(shared) ? shared : (functions[0] ?? owners[0])) ?? candidate.lead;
}

/** A test function, with the code of the test files that it relies on. */
function partsOf({ node, holder }: TestFunction): Set<Node> {
  const setUp = holder?.members.filter(({ implicit }) => implicit) ?? [];
  return closure([...(node ? [node] : []), ...setUp], (each) => [
    ...each.uses.map((link) => link.node).filter(({ role, hosts }) => role === 'test' && hosts.length === 0),
    ...each.members,
  ]);
}

function remembered<K, V>(compute: (key: K) => V): (key: K) => V {
  const known = new Map<K, V>();
  return (key) => {
    const value = known.get(key) ?? compute(key);
    known.set(key, value);
    return value;
  };
}
