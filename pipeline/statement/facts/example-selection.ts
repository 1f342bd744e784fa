import { compareText, unique } from '../../../base/collections.js';
import { oncePer } from '../../../base/once-per.js';
import { countFunctions, functionOfTest, type TestId } from '../../../dataset/schema/test-id.js';
import type { Example, LineKey } from '../../../extractors/seam/observation.js';
import { totalLines } from '../../graph/graph.js';
import { jumpsOf } from '../evidence/branches.js';
import { checkedChoices } from '../evidence/choices.js';
import type { FeatureEvidence } from '../evidence/evidence.js';
import { optionsTyped, statusesIn } from '../evidence/exchanges.js';
import { ownTestsOf } from '../evidence/own-tests.js';
import { isAboutFeature } from './requirements.js';

/** So that a solution which only replays the examples fails most tests. */
const SHARE_OF_TESTS = 1 / 3;
const MAX_TESTS = 16;
/** In characters, for a feature of so many lines. */
const ROOM = { perLine: 24, least: 12_000, most: 24_000 };
/** Examples that run no new code still show tables and patterns at work. Where it has those, they get a length that follows the feature's. */
const ENOUGH = { perLine: 24, least: 1600, most: 7000 };
/** A choice that tests check is worth this many lines. */
const CHOICE_WEIGHT = 3;
const ASIDE_COST = 4;
/** A comparison that is answered with a yes or a no reads as a test, and counts as this many characters more. */
const VERDICT = /^>>> .*( == | != | [<>]=? | and |isinstance\().*\n(True|False)$/gm;
const VERDICT_COST = 200;
/** A command that prints nothing, and after which nothing is looked at. */
const SILENT = /^\$ .*\n```$(?!\n)/m;
/** A choice that so few tests check is what those tests are about. */
const FEW_TESTS = 2;
/** A loop that prints the same lines again and again. */
const MONOTONOUS = /^(.+\n)\1{9}|^((?:[^>\n].*\n){4,12})\2\2/m;
/** A program printed what a test gave it in place of a value. */
const PRINTS_MOCK = /^```console\n[^`]*Mock name=/m;

/** Examples with fresh inputs first. A test's own are used for what only they show. Lines that errors show need none. */
export function selectExamples(
  evidence: FeatureEvidence,
  failToPass: readonly TestId[],
  { byErrors, byDocumentation }: { byErrors: Iterable<LineKey>; byDocumentation: ReadonlySet<LineKey> },
  isFit: (example: Example) => boolean,
): Example[] {
  const { graph, candidate } = evidence;
  const { usable, isRaising } = findUsable(evidence, failToPass, isFit);
  const ration = Math.min(MAX_TESTS, Math.floor(countFunctions(failToPass) * SHARE_OF_TESTS));
  const choices = checkedChoices(evidence);
  const checked = new Set(choices.map(({ id }) => id));
  const about = ownTestsOf(evidence);
  const onTopic = new Set(
    [...evidence.tests.keys()].filter((test) => isAboutFeature(evidence, test)).map(({ id }) => id),
  );
  const parameters = new Set(evidence.named.flatMap(({ id }) => graph.codebase.internals(id).parameters));
  const spreading = evidence.seen('call').filter(({ keywords }) => keywords.length > 0);
  /** The lines that it skips, the options that it gives, where it gives other keywords, and the statuses that it gets. */
  const casesIn = oncePer(({ test, lines, transcript }: Example): string[] => [
    ...jumpsOf(lines),
    ...spreading.flatMap((call) =>
      functionOfTest(call.test) === test && call.keywords.some((name) => transcript.includes(`${name}=`))
        ? `**${call.at}`
        : [],
    ),
    ...unique(transcript.match(/\w+(?==[^=])/g) ?? []).filter((name) => parameters.has(name)),
    ...optionsTyped(transcript),
    ...statusesIn(transcript),
  ]);
  const chosen: Example[] = [];
  const [shown, sources] = [new Set<string>(), new Set<TestId>()];
  let length = 0;
  const isAllowed = ({ test, isFresh, given, transcript }: Example): boolean =>
    (isFresh || sources.has(test) || sources.size < ration) &&
    !chosen.some((each) => each.transcript === transcript && each.given === given);

  // A test of something else runs the feature's lines, and shows little of what they do.
  const costOf = ({ test, transcript }: Example): number =>
    Math.sqrt(transcript.length + VERDICT_COST * (transcript.match(VERDICT)?.length ?? 0)) *
    (about.has(test) && !SILENT.test(transcript) ? 1 : ASIDE_COST);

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
      for (const each of [...example.lines, ...example.reveals, ...casesIn(example)]) shown.add(each);
      if (!example.isFresh) sources.add(example.test);
    }
  }
  const unshown = (keys: readonly string[]): number => keys.filter((key) => !shown.has(key)).length;
  // A test of something else is no way to show what the documentation says already.
  const news = ({ test, lines, reveals }: Example): number =>
    unshown(onTopic.has(test) ? lines : lines.filter((line) => !byDocumentation.has(line))) +
    CHOICE_WEIGHT * unshown(reveals.filter((id) => checked.has(id)));
  const isOfNewTest = ({ test }: Example): boolean => !chosen.some((each) => each.test === test);
  // Not every example is tried with every choice.
  const likelyNews = (example: Example): number =>
    isOfNewTest(example)
      ? unshown(
          choices.flatMap(({ id, tests }) =>
            countFunctions(tests) <= FEW_TESTS && tests.map(functionOfTest).includes(example.test) ? id : [],
          ),
        )
      : 0;
  const newCases = (example: Example): number => (about.has(example.test) ? unshown(casesIn(example)) : 0);
  const fresh = usable.filter(({ isFresh }) => isFresh);
  const own = usable.filter(({ isFresh }) => !isFresh);
  const returning = (pool: readonly Example[]): Example[] => pool.filter((example) => !isRaising(example));

  const room = lengthFor(ROOM, totalLines(candidate.outermost));
  take(returning(fresh), room, news);
  for (const line of byErrors) shown.add(line);
  for (const pool of [fresh, own]) take(pool, room, news);
  for (const gainOf of [likelyNews, newCases])
    for (const pool of [fresh, own]) take(returning(pool), room, gainOf);

  const ofNewTest = (example: Example): number =>
    isRaising(example) ||
    !about.has(example.test) ||
    !isOfNewTest(example) ||
    chosen.some((each) => answersOf(each) === answersOf(example))
      ? 0
      : example.lines.length;
  const hasTables =
    choices.some(({ kind }) => kind === 'pattern') ||
    [...candidate.removed].some(({ kind, lineCount }) => kind === 'value' && lineCount > 1);
  const enough = lengthFor(ENOUGH, hasTables ? totalLines(candidate.outermost) : 0);
  // The sample is a means to check one's work, so it should not be empty.
  if (sources.size === 0) take(own, length + 1, ofNewTest);
  take(fresh, enough, ofNewTest);
  take(own, enough / 2, ofNewTest);
  take(
    fresh.filter((example) => example.isOneOfMany && about.has(example.test) && !isRaising(example)),
    length + ENOUGH.least,
    (example) => newForms(example, chosen),
  );
  const placeOf = ({ test }: Example): number => graph.tests.get(test)?.place ?? 0;
  return chosen
    .filter((example) => !isSuperseded(example, chosen) && !isStartOfAnother(example, chosen))
    .sort((a, b) => placeOf(a) - placeOf(b));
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
      isFit(example),
  );
  return { usable, isRaising };
}

/** A varied example adds nothing beside its test's own, if that shows as much. */
function isSuperseded(
  { test, isFresh, isOneOfMany, lines, reveals }: Example,
  chosen: readonly Example[],
): boolean {
  const showsAll = (own: Example): boolean =>
    lines.every((line) => own.lines.includes(line)) && reveals.every((id) => own.reveals.includes(id));
  return isFresh && !isOneOfMany && chosen.some((own) => own.test === test && !own.isFresh && showsAll(own));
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
