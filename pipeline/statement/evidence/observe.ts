import { unique } from '../../../base/collections.js';
import { functionOfTest } from '../../../dataset/schema/test-id.js';
import type { Observed, ObserveRequest } from '../../../extractors/seam/observation.js';
import type { LineRanges, TimeLimits } from '../../../extractors/seam/test-run.js';
import { isCallable, type Node } from '../../graph/graph.js';
import type { Findings } from './evidence.js';
import { optionsOf } from './option-names.js';
import { sampleTests } from './sample.js';

export const NOTHING_OBSERVED: Observed = {
  observations: [],
  examples: [],
  choices: [],
  contradicted: [],
  unimportable: [],
  log: '',
};

const MAX_OPENINGS = 80;
/** Of a large suite, only so many tests try each choice. */
const FEW_PER_LINE = 2;
const EXAMPLES_PER_CHOICE = { usual: 12, sparing: 4 };

export function functionRanges(removed: Iterable<Node>): LineRanges {
  const ranges: LineRanges = {};
  for (const { file, lines } of [...removed].filter(isCallable))
    ranges[file] = [...(ranges[file] ?? []), ...lines];
  return ranges;
}

/** `hidden` are the definitions that leave the test files. */
export function observeRequest(
  findings: Omit<Findings, 'observed'>,
  hidden: Iterable<Node>,
  { limits, isSparing }: { limits: TimeLimits; isSparing: boolean },
): ObserveRequest {
  const { graph, candidate, required, coverage } = findings;
  const { codebase } = graph;
  const sample = sampleTests(findings, isSparing);
  const tests = unique(sample.map(functionOfTest)).flatMap((id) => graph.tests.get(id) ?? []);
  const reach = [...coverage].flatMap(([file, byLine]) =>
    [...byLine].map(([line, ranBy]) => [
      `${file}:${line}`,
      sample
        .flatMap((test, place) => (ranBy.has(test) ? place : []))
        .slice(0, isSparing ? FEW_PER_LINE : undefined),
    ]),
  );
  const hasExample = ({ id }: Node): boolean =>
    codebase.outline(id).documentation.some(({ kind }) => kind === 'example');
  return {
    tests: sample,
    reach: Object.fromEntries(reach),
    examplesPerChoice: EXAMPLES_PER_CHOICE[isSparing ? 'sparing' : 'usual'],
    openings: tests
      .slice(0, MAX_OPENINGS)
      .flatMap(({ id, node, holder }) =>
        node
          ? { id, file: node.file, name: node.name, holder: holder ? [holder.file, holder.name] : null }
          : [],
      ),
    limits,
    testFiles: [...graph.files.keys()].filter((file) => codebase.roleOf(file) === 'test'),
    hidden: [...hidden].map(({ id }) => id),
    feature: functionRanges(candidate.removed),
    interface: functionRanges(required),
    options: unique([...required].filter(isCallable).flatMap((node) => optionsOf(codebase, node))),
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
