import { compareText, unique } from '../../../base/collections.js';
import { oncePer } from '../../../base/once-per.js';
import { countFunctions, type TestId } from '../../../dataset/schema/test-id.js';
import type { Example, LineKey } from '../../../extractors/seam/observation.js';
import { checkedChoices } from '../evidence/choices.js';
import type { FeatureEvidence } from '../evidence/evidence.js';
import { ownTests } from '../evidence/own-tests.js';
import { boundaryExamples } from './boundary-examples.js';

/** So that a solution which only replays the examples fails most tests. */
const SHARE_OF_TESTS = 1 / 3;
const MAX_TESTS = 16;
/** In characters. */
const MAX_LENGTH = 12_000;
/** Examples that show nothing new are added only up to this length in all. They still show tables and patterns at work. */
const ENOUGH_LENGTH = 1600;
/** A choice that tests check is worth this many lines. */
const CHOICE_WEIGHT = 3;
const ASIDE_COST = 4;

/** Examples with fresh inputs first. A test's own are used for what only they show. `byErrors` are lines that need none. */
export function selectExamples(
  evidence: FeatureEvidence,
  failToPass: readonly TestId[],
  byErrors: Iterable<LineKey>,
  isFit: (example: Example) => boolean,
): Example[] {
  const { observed, tests, candidate } = evidence;
  const failing = new Set(failToPass);
  const graded = new Set(
    [...tests].flatMap(([{ id }, cases]) => (cases.some((test) => failing.has(test)) ? id : [])),
  );
  // An error of other code hides whatever the feature did before it.
  const raised = evidence.seen('error');
  const ownErrors = new Set([
    ...raised.flatMap(({ at, origin, type }) => ((at ?? origin) ? type : [])),
    ...evidence.named.map(({ name }) => name),
  ]);
  const errors = unique(raised.map(({ type }) => type));
  const errorsIn = ({ transcript }: Example): string[] => errors.filter((type) => transcript.includes(type));
  const isMute = (example: Example): boolean =>
    errorsIn(example).length > 0 && !errorsIn(example).some((type) => ownErrors.has(type));
  const usable = [...observed.examples, ...boundaryExamples(evidence)].filter(
    (example) => (example.isFresh || graded.has(example.test)) && !isMute(example) && isFit(example),
  );
  const ration = Math.min(MAX_TESTS, Math.floor(countFunctions(failToPass) * SHARE_OF_TESTS));
  const checked = new Set(checkedChoices(evidence).map(({ id }) => id));
  const about = ownTests(evidence.graph, candidate);
  const chosen: Example[] = [];
  const [shown, sources] = [new Set<string>(), new Set<TestId>()];
  let length = 0;
  const isAllowed = ({ test, isFresh, transcript }: Example): boolean =>
    (isFresh || sources.has(test) || sources.size < ration) &&
    !chosen.some((each) => each.transcript === transcript);

  // A test of something else runs the feature's lines, and shows little of what they do.
  const costOf = ({ test, transcript }: Example): number =>
    Math.sqrt(transcript.length) * (about.has(test) ? 1 : ASIDE_COST);

  /** Takes the example that gains most for its length, until none gains anything. */
  function take(pool: readonly Example[], most: number, gainOf: (example: Example) => number): void {
    while (length < most) {
      const [best] = pool
        .filter(isAllowed)
        .map((example) => ({ example, worth: gainOf(example) / costOf(example) }))
        .sort((a, b) => b.worth - a.worth || compareText(a.example.transcript, b.example.transcript));
      if (!best?.worth) return;
      const { example } = best;
      chosen.push(example);
      length += example.transcript.length;
      for (const each of [...example.lines, ...example.reveals]) shown.add(each);
      if (!example.isFresh) sources.add(example.test);
    }
  }
  const news = ({ lines, reveals }: Example): number =>
    lines.filter((line) => !shown.has(line)).length +
    CHOICE_WEIGHT * reveals.filter((id) => checked.has(id) && !shown.has(id)).length;
  const isRaising = (example: Example): boolean => errorsIn(example).length > 0;
  const fresh = usable.filter(({ isFresh }) => isFresh);
  const own = usable.filter(({ isFresh }) => !isFresh);

  take(fresh, MAX_LENGTH, (example) => (isRaising(example) ? 0 : news(example)));
  for (const line of byErrors) shown.add(line);
  take(fresh, MAX_LENGTH, news);
  take(own, MAX_LENGTH, news);
  const ofNewTest = (example: Example): number =>
    isRaising(example) ||
    !about.has(example.test) ||
    chosen.some((each) => each.test === example.test || answersOf(each) === answersOf(example))
      ? 0
      : example.lines.length;
  // The sample is a means to check one's work, so it should not be empty.
  if (sources.size === 0) take(own, length + 1, ofNewTest);
  take(fresh, ENOUGH_LENGTH, ofNewTest);
  take(own, ENOUGH_LENGTH / 2, ofNewTest);
  take(
    fresh.filter((example) => example.isOneOfMany && about.has(example.test) && !isRaising(example)),
    length + ENOUGH_LENGTH,
    (example) => newForms(example, chosen),
  );
  const placeOf = ({ test }: Example): number => evidence.graph.tests.get(test)?.place ?? 0;
  return chosen.sort((a, b) => placeOf(a) - placeOf(b));
}

function answersOf({ transcript }: Example): string {
  return transcript.replace(/^(>>>|\.\.\.) .*\n/gm, '');
}

/** Rows that run the same lines may still differ in what others do for them. New marks in their texts hint at that. */
function newForms(example: Example, chosen: readonly Example[]): number {
  const known = new Set(chosen.flatMap(formsOf));
  return formsOf(example).filter((form) => !known.has(form)).length;
}

/** Each run of three characters, where every word is the same and so is every number. */
const formsOf = oncePer(({ transcript }: Example): string[] => {
  const text = transcript.replace(/\d+/g, '0').replace(/[A-Za-z]+/g, 'a');
  return unique(Array.from({ length: text.length }, (_, at) => text.slice(at, at + 3)));
});
