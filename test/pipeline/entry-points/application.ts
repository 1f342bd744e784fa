import { lookUp } from '../../../base/collections.js';
import { codebaseOf } from '../../../extractors/python/codebase.js';
import type { CodeLocation, TestRun } from '../../../extractors/seam/test-run.js';
import { carve } from '../../../pipeline/cut/carve.js';
import { buildGraph } from '../../../pipeline/graph/graph.js';
import { findSubjects } from '../../../pipeline/graph/subjects.js';
import { NO_LESSONS, shapeCandidate } from '../../../pipeline/select/candidate.js';
import { selectCandidates } from '../../../pipeline/select/select.js';
import { editsBetween } from '../../../tree/tree.js';
import { projectOf } from '../../extractors/python/edit/project.js';
import { treeOf } from '../../support/git-fixtures.js';

/** The names of the source definitions that each test ran. The default is one test for each. */
type Runs = Record<string, string[]>;

interface Extras {
  /** The test file, in place of empty tests. */
  suite?: string;
  /** Each caller and callee that the trace saw. */
  calls?: [string, string][];
}

/** An application that is read but never run, so that its framework need not be installed. */
export function applicationOf(
  files: Record<string, string>,
  given?: Runs,
  { suite, calls = [] }: Extras = {},
) {
  const treeWith = (all: Record<string, string>) => {
    const code = treeOf(Object.fromEntries(Object.entries(all).filter(([path]) => path.endsWith('.py'))));
    return codebaseOf(projectOf(code), treeOf(all), []);
  };
  const source = [...treeWith(files).definitions.values()];
  const callables = source.filter(({ kind }) => kind === 'function' || kind === 'method');
  const runs = given ?? Object.fromEntries(callables.map(({ name }, index) => [`test_${index}`, [name]]));
  const empty = Object.keys(runs).map((name) => `def ${name}():\n    pass\n`);
  const all = { ...files, 'tests/test_it.py': suite ?? empty.join('\n\n') };

  const locations = new Map(
    source.map(({ name, file, lines }): [string, CodeLocation] => [
      name,
      { file, name, line: lines[0]?.[0] ?? 0 },
    ]),
  );
  const byTest = new Map(
    Object.entries(runs).map(([test, names]) => [
      `tests/test_it.py::${test}`,
      new Set(names.map((name) => lookUp(locations, name))),
    ]),
  );
  const pairs = calls.map(([caller, callee]): [CodeLocation, CodeLocation] => [
    lookUp(locations, caller),
    lookUp(locations, callee),
  ]);
  const traced: TestRun = {
    status: 'finished',
    collected: [...byTest.keys()],
    calls: { byTest, byImport: new Map(), outsideTests: new Set(), pairs, incomplete: new Set() },
    ...{ results: new Map(), uncollected: new Map(), coverage: new Map(), log: '', seconds: 0 },
  };
  const graph = buildGraph(treeWith(all), { traced, stable: traced.collected });
  const subjects = findSubjects(graph, new Map(), treeOf(all));
  const entries = [...subjects.entryPoints.values()];
  const byName = new Map(entries.map(({ node }) => [node.name, node]));
  const candidateOf = (names: string[], keptTemplates: string[] = []) =>
    shapeCandidate(
      graph,
      subjects,
      { kind: 'entry', seeds: names.map((name) => lookUp(byName, name)), reason: '' },
      { ...NO_LESSONS, keepTemplates: new Set(keptTemplates) },
    );

  return {
    ...{ graph, subjects, codebase: graph.codebase },
    candidate: candidateOf,
    removed: (...names: string[]) => candidateOf(names).outermost.map(({ name }) => name),
    /** The requests of each route, and the words of each command. */
    uses: Object.fromEntries(
      entries.map(({ node, kind, fullName, registrations }) => [
        node.name,
        kind === 'route'
          ? registrations.flatMap(({ requests }) => requests).join(', ')
          : `${kind} ${fullName}`,
      ]),
    ),
    select: () =>
      selectCandidates(graph, subjects, {
        ...{ minLines: 1, minTests: 1, seed: 0, maxTasks: Infinity, tests: undefined, requested: undefined },
      }),
    /** The files that change when these routes or commands are cut; null for one that goes. */
    cut(...names: string[]) {
      const candidate = candidateOf(names);
      if (candidate.hiding.status === 'refused') throw new Error(candidate.hiding.detail);
      const { solved, withTests } = carve(graph, treeOf(all), candidate, candidate.hiding);
      const edits = editsBetween(solved, withTests);
      return Object.fromEntries([...edits].map(([path, file]) => [path, file?.bytes.toString() ?? null]));
    },
  };
}
