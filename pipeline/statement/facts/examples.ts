import { compareText, unique } from '../../../base/collections.js';
import { functionOfTest, type TestId } from '../../../dataset/schema/test-id.js';
import type { Example, ExampleRequest } from '../../../extractors/seam/study.js';
import type { LineRanges } from '../../../extractors/seam/test-run.js';
import { isCallable, type Node, type TestFunction } from '../../graph/graph.js';
import type { Hiding } from '../../select/hide.js';
import type { FeatureEvidence } from '../evidence/evidence.js';
import { namedHelpers } from '../evidence/helper-names.js';
import type { Draft } from './draft.js';

/** So that a solution which only replays the examples fails most tests. */
const SHARE_OF_TESTS = 1 / 3;
const MAX_TESTS = 10;
const MAX_EXAMPLES = 14;
const MAX_TRIED = 60;

export function functionRanges(removed: Iterable<Node>): LineRanges {
  const ranges: LineRanges = {};
  for (const { file, lines } of [...removed].filter(isCallable))
    ranges[file] = [...(ranges[file] ?? []), ...lines];
  return ranges;
}

export function exampleRequest(
  evidence: FeatureEvidence,
  hiding: Hiding,
  failToPass: readonly TestId[],
): ExampleRequest {
  const { graph, candidate } = evidence;
  const failing = new Set(failToPass.map(functionOfTest));
  const isAbout = (test: TestFunction): number => Number(candidate.about.includes(test));
  const tests = [...evidence.tests.keys()]
    .filter(({ id }) => failing.has(id))
    .sort((a, b) => isAbout(b) - isAbout(a));
  return {
    testFiles: [...graph.files.keys()].filter((file) => graph.codebase.roleOf(file) === 'test'),
    hidden: [...hiding.definitions].map(({ id }) => id),
    feature: functionRanges(candidate.removed),
    tests: tests
      .slice(0, MAX_TRIED)
      .flatMap(({ id, node, holder }) =>
        node ? { id, file: node.file, name: node.name, holder: holder?.name ?? null } : [],
      ),
  };
}

/** Takes, one by one, the example that shows most of what the earlier ones do not. */
export function chooseExamples(
  evidence: FeatureEvidence,
  recorded: readonly Example[],
  failingFunctions: number,
): Example[] {
  const mostTests = Math.min(MAX_TESTS, Math.floor(failingFunctions * SHARE_OF_TESTS));
  const usable = recorded.filter(
    ({ transcript }) => !namedHelpers(evidence, transcript).some((name) => /_|\p{Lu}/u.test(name)),
  );
  const chosen: Example[] = [];

  while (chosen.length < MAX_EXAMPLES) {
    const shown = new Set(chosen.flatMap(({ lines }) => lines));
    const sources = new Set(chosen.map(({ test }) => test));
    const news = ({ lines }: Example): number => lines.filter((line) => !shown.has(line)).length;
    const isNewSource = ({ test }: Example): boolean => !sources.has(test);
    const [best] = usable
      .filter((each) => !chosen.some(({ transcript }) => transcript === each.transcript))
      .filter((each) => (isNewSource(each) ? sources.size < mostTests : news(each) > 0))
      .sort(
        (a, b) =>
          news(b) - news(a) ||
          b.transcript.length - a.transcript.length ||
          compareText(a.transcript, b.transcript),
      );
    if (!best) break;
    chosen.push(best);
  }
  return chosen;
}

export function exampleFacts(
  { graph, tests, named, candidate }: FeatureEvidence,
  examples: readonly Example[],
): Draft[] {
  return examples.map(({ test, transcript }) => {
    const source = graph.tests.get(test);
    const words = new Set(transcript.match(/[\p{L}\d_]+/gu));
    const shown = named.filter(
      (node) => words.has(node.ownName) || (source?.ran.has(node) && !node.implicit),
    );
    return {
      kind: 'example',
      text: transcript,
      level: 'detail',
      section: 'examples',
      symbols: unique((shown.length > 0 ? shown : [candidate.lead]).map(({ name }) => name)),
      tests: (source && tests.get(source)) ?? [],
    };
  });
}
