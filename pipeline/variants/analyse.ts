import { groupBy, lookUp } from '../../base/collections.js';
import type { TestId } from '../../dataset/schema/test-id.js';
import { firstLimits, withOwnLimits } from '../../execution/time-limits.js';
import type { Analysis, Cut } from '../analyse/analysis.js';
import { parseSource } from '../analyse/trace-tests.js';
import type { Baseline } from '../baseline/baseline.js';
import { leftOutAtFirst } from '../baseline/left-out.js';
import { carve } from '../cut/carve.js';
import { asRouter } from '../graph/entry-points.js';
import { chooseFileSubjects } from '../graph/file-subjects.js';
import { buildGraph, type Node, type TestFunction } from '../graph/graph.js';
import { findSubjects } from '../graph/subjects.js';
import type { Candidate } from '../select/candidate.js';
import type { Hiding } from '../select/hide.js';
import { ownTemplates } from '../select/own-templates.js';
import { entriesOf } from '../select/unregister.js';
import type { Lesson } from '../verify/repair.js';
import { type Counterparts, likelyId, matchTests, type Rewritten } from './counterparts.js';
import type { DisguisedProject } from './disguised-project.js';

/** Traces the rewritten suite once. The original's baseline has shown which of the tests are stable. */
export async function traceRewritten(
  { graph, settings, baseline }: Analysis,
  { tests, tree, renameTest }: Rewritten,
  stable: readonly TestId[],
): Promise<Counterparts> {
  const skip = baseline.record.left_out.map(({ test }) => likelyId(test, renameTest));
  const run = await tests.run(tree, { limits: firstLimits(settings.timeout), trace: true, skip });
  return matchTests(graph, stable, run, renameTest);
}

export async function analyseRewritten(
  parent: Analysis,
  { project }: DisguisedProject,
  { tree: source, renameTest }: Rewritten,
  suite: Counterparts,
): Promise<Analysis> {
  const baseline = baselineOf(
    parent.baseline,
    suite,
    (test) => suite.ids.get(test) ?? likelyId(test, renameTest),
  );
  const { codebase, notes } = await parseSource(project, source, suite.run);
  const graph = buildGraph(codebase, baseline);
  const subjects = findSubjects(graph, chooseFileSubjects(graph, notes.checkedBy), source);
  const { own: _, ...general } = parent.limits;
  const limits = withOwnLimits(general, baseline.record);
  return { ...parent, source, project, baseline, graph, notes, subjects, limits, history: undefined };
}

function baselineOf(
  { record, unloadable }: Baseline,
  { run, ids }: Counterparts,
  idOf: (test: TestId) => TestId,
): Baseline {
  const stable = [...ids.values()];
  const inherited = record.left_out.map((entry) => ({ ...entry, test: idOf(entry.test) }));
  const known = new Set([...stable, ...inherited.map(({ test }) => test)]);
  const others = [...run.uncollected.keys(), ...run.collected].filter((test) => !known.has(test));
  const leftOut = others.map((test) => ({
    ...leftOutAtFirst(test, run.results.get(test) ?? run.uncollected.get(test)),
    ...(run.results.get(test)?.outcome === 'passed' && {
      kind: 'flaky',
      reason: 'it is not stable in the original',
    }),
  }));
  const times = record.test_times && {
    ...record.test_times,
    slow: Object.fromEntries(
      Object.entries(record.test_times.slow).map(([test, seconds]) => [idOf(test), seconds]),
    ),
  };
  return {
    traced: run,
    stable,
    unloadable: [...new Set([...unloadable.map(idOf), ...run.uncollected.keys()])],
    record: {
      ...record,
      stable_tests: stable.length,
      left_out: [...inherited, ...leftOut],
      ...(times && { test_times: times }),
    },
  };
}

/** Each definition's counterpart. A rewrite adds and removes none, so their order in a file tells. */
export function matchNodes(
  parent: Analysis,
  own: Analysis,
  pathOf: (file: string) => string,
): Map<Node, Node> {
  const rewritten = groupBy(own.graph.nodes.values(), ({ file }) => file);
  return new Map(
    [...groupBy(parent.graph.nodes.values(), ({ file }) => file)].flatMap(([file, nodes]) => {
      const twins = rewritten.get(pathOf(file)) ?? [];
      return twins.length === nodes.length
        ? nodes.map((node, place) => [node, twins[place] as Node] as const)
        : [];
    }),
  );
}

/** The same cut as the original's, in the rewritten project. */
export function matchCut(
  own: Analysis,
  original: Candidate & { hiding: Hiding },
  twins: ReadonlyMap<Node, Node>,
  { renameTest, learnt }: Pick<Rewritten, 'renameTest'> & { learnt: readonly Lesson[] },
): Omit<Cut, 'unfit'> {
  const { graph, subjects } = own;
  const nodes = (some: Iterable<Node>): Node[] => [...some].flatMap((node) => twins.get(node) ?? []);
  const tests = (some: readonly TestFunction[]): TestFunction[] =>
    some.flatMap(({ id }) => graph.tests.get(renameTest(id)) ?? []);
  const newNames = new Map([...original.removed].map((node) => [node.ownName, lookUp(twins, node).ownName]));
  const reword = (reason: string): string =>
    renameTest(reason.replace(/[\p{L}\d_]+/gu, (word) => newNames.get(word) ?? word));
  const { anchor, lead, name } = original;
  const [removed, stubs] = [new Set(nodes(original.removed)), new Set(nodes(original.stubs))];
  const entryPoints = nodes((original.entryPoints ?? []).map(({ node }) => node)).flatMap(
    (node) => subjects.entryPoints.get(node) ?? asRouter(graph, node) ?? [],
  );
  const hiding: Hiding = {
    status: 'hidden',
    definitions: new Set(nodes(original.hiding.definitions)),
    files: new Set([...original.hiding.files].map(renameTest)),
    tests: tests(original.hiding.tests),
    examples: tests(original.hiding.examples),
  };
  const given = [
    ...(original.templates?.given ?? []).map(({ file }) => renameTest(file)),
    ...learnt.flatMap((lesson) => (lesson.kind === 'keep-template' ? lesson.file : [])),
  ];
  const candidate: Candidate = {
    ...{ ...original, removed, stubs, entryPoints, hiding },
    anchor: {
      ...anchor,
      seeds: nodes(anchor.seeds),
      dependants: nodes(anchor.dependants ?? []),
      layers: nodes(anchor.layers ?? []),
      topic: anchor.topic && { ...anchor.topic, name: renameTest(anchor.topic.name) },
      spared: new Set(nodes(anchor.spared ?? [])),
    },
    name: name === lead.name ? lookUp(twins, lead).name : renameTest(name),
    lead: lookUp(twins, lead),
    headline: new Set(nodes(original.headline)),
    reasons: new Map([...original.reasons].map(([node, reason]) => [lookUp(twins, node), reword(reason)])),
    outermost: nodes(original.outermost),
    unregistered: new Set(
      entryPoints.flatMap((entry) =>
        stubs.has(entry.node) ? [] : entriesOf(graph, entry, removed).map(({ id }) => id),
      ),
    ),
    templates: ownTemplates(graph, subjects, removed, new Set(given)),
    reaching: tests(original.reaching),
    about: tests(original.about),
  };
  return { candidate, hiding, trees: carve(graph, own.source, candidate, hiding) };
}
