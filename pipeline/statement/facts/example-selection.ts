import { compareText, unique } from '../../../base/collections.js';
import { oncePer } from '../../../base/once-per.js';
import { countFunctions, functionOfTest, type TestId } from '../../../dataset/schema/test-id.js';
import type { Example, LineKey } from '../../../extractors/seam/observation.js';
import { totalLines } from '../../graph/graph.js';
import { checkedChoices } from '../evidence/choices.js';
import type { FeatureEvidence } from '../evidence/evidence.js';
import { ownTestsOf } from '../evidence/own-tests.js';
import { answersOf, costOf, isTidy } from './example-cost.js';
import { gainsFinder } from './example-gains.js';

/** So that a solution which only replays the examples fails most tests. */
const SHARE_OF_TESTS = 1 / 3;
const MAX_TESTS = 16;
/** In characters, for a feature of so many lines. */
const ROOM = { perLine: 24, least: 12_000, most: 24_000 };
/** Examples that run no new code still show tables and patterns at work. Where it has those, they get a length that follows the feature's. */
const ENOUGH = { perLine: 24, least: 1200, most: 7000 };
/** A choice that tests check is worth this many lines. */
const CHOICE_WEIGHT = 3;
/** A loop that prints the same lines again and again. */
const MONOTONOUS = /^(.+\n)\1{9}|^((?:[^>\n].*\n){4,12})\2\2/m;
/** A program printed what a test gave it in place of a value. */
const PRINTS_MOCK = /^```console\n[^`]*Mock name=/m;
/** Nobody reads an input of this length. */
const LONG_INPUT = /^>>> .{500}/m;

/**
 * First what a solver needs, and then what a reader likes to see. Throughout, an example that uses the feature itself goes
 * before one that passes through it, and fresh inputs before a test's own. Lines that errors show need no example.
 */
export function selectExamples(
  evidence: FeatureEvidence,
  failToPass: readonly TestId[],
  { byErrors, byDocumentation }: { byErrors: Iterable<LineKey>; byDocumentation: ReadonlySet<LineKey> },
  isFit: (example: Example) => boolean,
): Example[] {
  const { graph, candidate } = evidence;
  const { usable, isRaising } = findUsable(evidence, failToPass, isFit);
  const ration = Math.min(MAX_TESTS, Math.floor(countFunctions(failToPass) * SHARE_OF_TESTS));
  const about = ownTestsOf(evidence);
  const gainsOf = gainsFinder(evidence, byDocumentation);
  const needsMet = (example: Example): string[] => [...gainsOf(example).lines, ...gainsOf(example).choices];
  const isDirect = (example: Example): boolean => gainsOf(example).uses.length > 0;
  const isReturning = (example: Example): boolean => !isRaising(example);
  const cost = oncePer((example: Example) => costOf(example, !about.has(example.test)));

  const chosen: Example[] = [];
  const [shown, sources] = [new Set<string>(), new Set<TestId>()];
  let length = 0;
  const isAllowed = (example: Example): boolean =>
    (example.isFresh || sources.has(example.test) || sources.size < ration) &&
    !chosen.some((each) => isRepeat(example, each));

  /** Takes the example that gains most for its cost, until none gains anything. */
  function take(pool: readonly Example[], most: number, gainOf: (example: Example) => number): void {
    while (length < most) {
      const [best] = pool
        .filter(isAllowed)
        .map((example) => ({ example, worth: gainOf(example) / cost(example) }))
        .sort((a, b) => b.worth - a.worth || compareText(a.example.transcript, b.example.transcript));
      if (!best?.worth) return;
      const { example } = best;
      const { introduces, choices, cases } = gainsOf(example);
      chosen.push(example);
      length += example.transcript.length;
      for (const key of [...example.lines, ...choices, ...cases, ...(isRaising(example) ? [] : introduces)])
        shown.add(key);
      if (!example.isFresh) sources.add(example.test);
    }
  }
  const unshown = (keys: readonly string[]): number => keys.filter((key) => !shown.has(key)).length;
  const news = (example: Example): number =>
    unshown(gainsOf(example).lines) + CHOICE_WEIGHT * unshown(gainsOf(example).choices);
  const isOfNewTest = ({ test }: Example): boolean => !chosen.some((each) => each.test === test);
  const fresh = usable.filter(({ isFresh }) => isFresh);
  const own = usable.filter(({ isFresh }) => !isFresh);

  const room = lengthFor(ROOM, totalLines(candidate.outermost));
  take(fresh.filter(isDirect).filter(isReturning), room, news);
  for (const line of byErrors) shown.add(line);
  take(fresh.filter(isDirect), room, news);
  // The tests' own inputs are rationed, so they go first to what nothing else can show.
  const byFresh = new Set(fresh.flatMap(needsMet));
  take(own, room, (example) =>
    unshown(needsMet(example).filter((key) => !byFresh.has(key))) ? news(example) : 0,
  );
  for (const pool of [own.filter(isDirect), fresh]) take(pool, room, news);
  for (const pool of [fresh, own])
    take(pool.filter(isReturning), room, (example) =>
      isOfNewTest(example) ? unshown(gainsOf(example).likelyChoices) : 0,
    );

  const hasDirect = usable.some(isDirect);
  const isWelcome = (example: Example): boolean =>
    about.has(example.test) && isReturning(example) && (isDirect(example) || !hasDirect);
  const [moreFresh, moreOwn] = [fresh.filter(isWelcome), own.filter(isWelcome)];
  for (const kind of ['introduces', 'cases'] as const)
    for (const pool of [moreFresh, moreOwn])
      take(pool, room, (example) =>
        kind === 'introduces' || isTidy(example) ? unshown(gainsOf(example)[kind]) : 0,
      );

  const ofNewTest = (example: Example): number =>
    isOfNewTest(example) && !chosen.some((each) => answersOf(each) === answersOf(example))
      ? example.lines.length
      : 0;
  const hasTables =
    checkedChoices(evidence).some(({ kind }) => kind === 'pattern') ||
    [...candidate.removed].some(({ kind, lineCount }) => kind === 'value' && lineCount > 1);
  const enough = lengthFor(ENOUGH, hasTables ? totalLines(candidate.outermost) : 0);
  // The sample is a means to check one's work, so it should not be empty.
  if (sources.size === 0) take(moreOwn, length + 1, ofNewTest);
  take(moreFresh.filter(isTidy), enough, ofNewTest);
  take(moreOwn.filter(isTidy), enough / 2, ofNewTest);
  take(
    moreFresh.filter((example) => example.isOneOfMany && isTidy(example)),
    length + ENOUGH.least,
    (example) => newForms(example, chosen),
  );

  // Later ones may have shown all that it was taken for.
  for (const example of chosen.filter((each) => hasDirect && !isDirect(each)).reverse()) {
    const others = new Set(
      chosen.flatMap((each) => (each === example ? [] : [...each.lines, ...needsMet(each)])),
    );
    const keys = [...needsMet(example), ...gainsOf(example).likelyChoices];
    if (keys.every((key) => others.has(key))) chosen.splice(chosen.indexOf(example), 1);
  }
  const rank = (example: Example): number =>
    4 * Number(isRaising(example)) + 2 * Number(!isDirect(example)) + Number(!isTidy(example));
  const placeOf = ({ test }: Example): number => graph.tests.get(test)?.place ?? 0;
  return chosen
    .filter((example) => !isSuperseded(example, chosen) && !isStartOfAnother(example, chosen))
    .sort((a, b) => rank(a) - rank(b) || placeOf(a) - placeOf(b));
}

function lengthFor({ perLine, least, most }: typeof ROOM, lines: number): number {
  return Math.min(most, Math.max(least, perLine * lines));
}

function findUsable(
  evidence: FeatureEvidence,
  failToPass: readonly TestId[],
  isFit: (example: Example) => boolean,
): { usable: Example[]; isRaising(example: Example): boolean } {
  const graded = new Set(failToPass.map(functionOfTest));
  // An error of other code hides whatever the feature did before it.
  const raised = evidence.seen('error');
  const ownErrors = new Set([
    ...raised.flatMap(({ at, origin, type }) => ((at ?? origin) ? type : [])),
    ...evidence.named.map(({ name }) => name),
  ]);
  const errors = unique(raised.map(({ type }) => type));
  const errorsIn = ({ transcript }: Example): string[] => errors.filter((type) => transcript.includes(type));
  const isRaising = (example: Example): boolean => errorsIn(example).length > 0;
  const isMute = (example: Example): boolean =>
    isRaising(example) && !errorsIn(example).some((type) => ownErrors.has(type));
  const usable = evidence.observed.examples.filter(
    (example) =>
      (example.isFresh || graded.has(example.test)) &&
      !isMute(example) &&
      !MONOTONOUS.test(example.transcript) &&
      !PRINTS_MOCK.test(example.transcript) &&
      !LONG_INPUT.test(example.transcript) &&
      isFit(example),
  );
  return { usable, isRaising };
}

/** An example adds nothing beside one that goes further in the same test, and a varied one nothing beside its test's own. */
function isSuperseded(example: Example, chosen: readonly Example[]): boolean {
  const { test, isFresh, isOneOfMany, lines, reveals, transcript } = example;
  const showsAll = (other: Example): boolean =>
    lines.every((line) => other.lines.includes(line)) && reveals.every((id) => other.reveals.includes(id));
  const lastAnswer = transcript.split('\n').slice(-3, -1).join('\n');
  const goesFurther = (other: Example): boolean =>
    other.lines.length > lines.length && other.transcript.includes(`${lastAnswer}\n`);
  return (
    !isOneOfMany &&
    chosen.some(
      (other) =>
        other.test === test && showsAll(other) && ((isFresh && !other.isFresh) || goesFurther(other)),
    )
  );
}

/** An inherited test may give other answers in each class that runs it, and a reader would not see why. */
function isRepeat(example: Example, other: Example): boolean {
  const nameOf = ({ test }: Example): string | undefined => test.split('::').at(-1);
  const inputsOf = ({ transcript }: Example): string => transcript.match(/^>>> .*/gm)?.join() ?? transcript;
  const isInherited = example.test !== other.test && nameOf(example) === nameOf(other);
  const isSame = isInherited
    ? inputsOf(example) === inputsOf(other)
    : example.transcript === other.transcript;
  return isSame && example.given === other.given;
}

function isStartOfAnother(example: Example, chosen: readonly Example[]): boolean {
  const start = example.transcript.replace(/`+$/, '');
  return chosen.some(
    (other) =>
      other.given === example.given &&
      other.transcript.length > example.transcript.length &&
      other.transcript.startsWith(start) &&
      example.reveals.every((id) => other.reveals.includes(id)),
  );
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
