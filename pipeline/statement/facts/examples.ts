import { compareText, unique } from '../../../base/collections.js';
import { countFunctions, type TestId } from '../../../dataset/schema/test-id.js';
import type { Example, LineKey } from '../../../extractors/seam/observation.js';
import type { FeatureEvidence } from '../evidence/evidence.js';
import { namedHelpers } from '../evidence/helper-names.js';
import { boundaryExamples } from './boundary-examples.js';
import type { Draft } from './draft.js';

/** So that a solution which only replays the examples fails most tests. */
const SHARE_OF_TESTS = 1 / 3;
const MAX_TESTS = 10;
const MAX_EXAMPLES = 24;
/** Examples that reach no new line are added only up to this many in all. They still show tables and patterns at work. */
const ENOUGH_EXAMPLES = 8;

/** Examples with fresh inputs first. A test's own are used for what only they show. */
export function chooseExamples(
  evidence: FeatureEvidence,
  failToPass: readonly TestId[],
  shown: Iterable<LineKey>,
): Example[] {
  const { observed, tests, candidate } = evidence;
  const graded = new Set(
    [...tests].flatMap(([{ id }, cases]) => (cases.some((test) => failToPass.includes(test)) ? id : [])),
  );
  const usable = [...observed.examples, ...boundaryExamples(evidence)]
    .filter(({ test, isFresh }) => isFresh || graded.has(test))
    .filter(
      ({ transcript, setUp }) => namedHelpers(evidence, `${setUp.join('\n')}\n${transcript}`).length === 0,
    );
  const ration = Math.min(MAX_TESTS, Math.floor(countFunctions(failToPass) * SHARE_OF_TESTS));
  const chosen: Example[] = [];
  const sources = (): string[] => unique(chosen.flatMap(({ test, isFresh }) => (isFresh ? [] : test)));
  const isAllowed = ({ test, isFresh, transcript }: Example): boolean =>
    (isFresh || sources().includes(test) || sources().length < ration) &&
    !chosen.some((each) => each.transcript === transcript);

  /** Takes the example that gains most for its length, until none gains anything. */
  function take(pool: readonly Example[], most: number, gainOf: (example: Example) => number): void {
    while (chosen.length < most) {
      const [best] = pool
        .filter(isAllowed)
        .map((example) => ({ example, worth: gainOf(example) / Math.sqrt(example.transcript.length) }))
        .sort((a, b) => b.worth - a.worth || compareText(a.example.transcript, b.example.transcript));
      if (!best?.worth) return;
      chosen.push(best.example);
    }
  }
  const newLines =
    (known: Iterable<LineKey>) =>
    ({ lines }: Example): number => {
      const all = new Set([...known, ...chosen.flatMap(({ lines }) => lines)]);
      return lines.filter((line) => !all.has(line)).length;
    };
  const isRaising = ({ transcript }: Example): boolean =>
    observed.observations.some((each) => each.event === 'error' && transcript.includes(each.type));
  const fresh = usable.filter(({ isFresh }) => isFresh);
  const own = usable.filter(({ isFresh }) => !isFresh);
  // An error that a fact gives needs no example.
  take(
    fresh.filter((each) => !isRaising(each)),
    MAX_EXAMPLES,
    newLines([]),
  );
  take(fresh, MAX_EXAMPLES, newLines([...shown]));
  take(own, MAX_EXAMPLES, newLines([...shown]));
  const isAbout = ({ test }: Example): boolean => candidate.about.some(({ id }) => id === test);
  const ofNewTest = (example: Example): number =>
    isRaising(example) || !isAbout(example) || chosen.some(({ test }) => test === example.test)
      ? 0
      : example.lines.length;
  take(own, chosen.length + Number(sources().length === 0), ofNewTest);
  take(fresh, ENOUGH_EXAMPLES, ofNewTest);
  take(own, ENOUGH_EXAMPLES / 2, ofNewTest);
  return chosen;
}

export function exampleFacts(
  { graph, tests, named, candidate }: FeatureEvidence,
  examples: readonly Example[],
): Draft[] {
  const place = { kind: 'example', section: 'examples' } as const;
  const sessions = examples.map(({ test, transcript, isFresh, lines }): Draft => {
    const source = graph.tests.get(test);
    const words = new Set(transcript.match(/[\p{L}\d_]+/gu));
    const shown = named.filter(
      (node) => words.has(node.ownName) || (source?.ran.has(node) && !node.implicit),
    );
    return {
      ...place,
      text: transcript,
      level: 'detail',
      symbols: unique((shown.length > 0 ? shown : [candidate.lead]).map(({ name }) => name)),
      tests: (source && tests.get(source)) ?? [],
      shows: lines,
      isSample: !isFresh,
    };
  });
  const setUp = unique(examples.flatMap(({ setUp }) => setUp));
  const text = setUp.length > 0 ? graph.codebase.conventions.showSetUp?.(setUp) : undefined;
  return [
    ...(text ? [{ ...place, text, level: 'fuzzy-3' as const, symbols: [], tests: [] }] : []),
    ...sessions,
  ];
}
