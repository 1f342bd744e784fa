import { unique } from '../../../base/collections.js';
import { functionOfTest } from '../../../dataset/schema/test-id.js';
import type { Observed, ObserveRequest } from '../../../extractors/seam/observation.js';
import type { LineRanges, TimeLimits } from '../../../extractors/seam/test-run.js';
import { isCallable, type Node, type TestFunction } from '../../graph/graph.js';
import type { Findings } from './evidence.js';

export const NOTHING_OBSERVED: Observed = {
  observations: [],
  examples: [],
  contradicted: [],
  unimportable: [],
  log: '',
};

const MAX_OPENINGS = 60;

export function functionRanges(removed: Iterable<Node>): LineRanges {
  const ranges: LineRanges = {};
  for (const { file, lines } of [...removed].filter(isCallable))
    ranges[file] = [...(ranges[file] ?? []), ...lines];
  return ranges;
}

/** `hidden` are the definitions that leave the test files. */
export function observeRequest(
  { graph, candidate, required, graded }: Omit<Findings, 'observed'>,
  hidden: Iterable<Node>,
  limits: TimeLimits,
): ObserveRequest {
  const { codebase } = graph;
  const isAbout = (test: TestFunction): number => Number(candidate.about.includes(test));
  const tests = unique(graded.map(functionOfTest))
    .flatMap((id) => graph.tests.get(id) ?? [])
    .sort((a, b) => isAbout(b) - isAbout(a));
  const hasExample = ({ id }: Node): boolean =>
    codebase.outline(id).documentation.some(({ kind }) => kind === 'example');
  return {
    tests: graded,
    openings: tests
      .slice(0, MAX_OPENINGS)
      .flatMap(({ id, node, holder }) =>
        node ? { id, file: node.file, name: node.name, holder: holder?.name ?? null } : [],
      ),
    limits,
    testFiles: [...graph.files.keys()].filter((file) => codebase.roleOf(file) === 'test'),
    hidden: [...hidden].map(({ id }) => id),
    feature: functionRanges(candidate.removed),
    interface: functionRanges(required),
    sourceFiles: unique(
      [...candidate.removed, ...tests.flatMap(({ ran }) => [...ran])].map(({ file }) => file),
    ).sort(),
    importPaths: [...required].flatMap(({ id, holder }) =>
      holder ? [] : codebase.outline(id).importPaths.slice(1),
    ),
    documented: [...required]
      .filter(hasExample)
      .map(({ id, file, name }) => ({ id, file, name, module: codebase.outlineFile(file).name })),
  };
}
