import { lookUp } from '../../../base/collections.js';
import { codebaseOf } from '../../../extractors/python/codebase.js';
import type { CodeLocation, TestRun } from '../../../extractors/seam/test-run.js';
import { buildGraph } from '../../../pipeline/graph/graph.js';
import { findSubjects } from '../../../pipeline/graph/subjects.js';
import { shapeCandidate } from '../../../pipeline/select/candidate.js';
import { selectCandidates } from '../../../pipeline/select/select.js';
import { projectOf } from '../../extractors/python/edit/project.js';
import { treeOf } from '../../support/git-fixtures.js';

/** The names of the source definitions that each test ran. The default is one test for each. */
type Runs = Record<string, string[]>;

/** An application that is read but never run, so that its framework need not be installed. */
export function applicationOf(files: Record<string, string>, given?: Runs) {
  const treeWith = (all: Record<string, string>) => {
    const code = treeOf(Object.fromEntries(Object.entries(all).filter(([path]) => path.endsWith('.py'))));
    return codebaseOf(projectOf(code), code, []);
  };
  const source = [...treeWith(files).definitions.values()];
  const callables = source.filter(({ kind }) => kind === 'function' || kind === 'method');
  const runs = given ?? Object.fromEntries(callables.map(({ name }, index) => [`test_${index}`, [name]]));
  const suite = Object.keys(runs).map((name) => `def ${name}():\n    pass\n`);
  const all = { ...files, 'tests/test_it.py': suite.join('\n\n') };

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
  const traced: TestRun = {
    status: 'finished',
    collected: [...byTest.keys()],
    calls: { byTest, byImport: new Map(), outsideTests: new Set(), pairs: [], incomplete: new Set() },
    ...{ results: new Map(), uncollected: new Map(), coverage: new Map(), log: '', seconds: 0 },
  };
  const graph = buildGraph(treeWith(all), { traced, stable: traced.collected });
  const subjects = findSubjects(graph, new Map(), treeOf(all));
  const entries = [...subjects.entryPoints.values()];

  return {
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
      const byName = new Map(entries.map(({ node }) => [node.name, node]));
      const seeds = names.map((name) => lookUp(byName, name));
      const { removed, stubs, unregistered } = shapeCandidate(graph, subjects, {
        kind: 'entry',
        seeds,
        reason: '',
      });
      const edits = graph.codebase.cut({
        remove: new Set([...removed].map(({ id }) => id)),
        stub: new Set([...stubs].map(({ id }) => id)),
        unregister: unregistered ?? new Set(),
      });
      return Object.fromEntries([...edits].map(([path, file]) => [path, file?.bytes.toString() ?? null]));
    },
  };
}
