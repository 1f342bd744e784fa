import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { groupBy, unique } from '../../../base/collections.js';
import { oncePer } from '../../../base/once-per.js';
import { functionOfTest, type TestId } from '../../../dataset/schema/test-id.js';
import type { Tree } from '../../../tree/tree.js';
import type { Choice, Example, LineKey, Observation, ObserveRequest } from '../../seam/observation.js';
import { agreed, withoutLocal } from '../../shared/observe/agreement.js';
import { type Part, partSchema, writeScenario } from './scenario-text.js';
import { hasFrames, isSteady, isStrayError, racesClock, setUpOf } from './sessions.js';

const texts = z.array(z.string());

/** One case of a test, run with its fixtures and without its checks. `change` gives it other words and numbers. */
export const scenarioSchema = z.object({
  test: z.string(),
  change: z.record(z.string(), z.string()),
  set_up: texts,
  fixtures: texts,
  implicit: texts,
  parts: z.array(partSchema),
  lines: texts,
  is_complete: z.boolean(),
});

type Scenario = z.infer<typeof scenarioSchema>;

interface Case {
  id: TestId;
  opening: ObserveRequest['openings'][number];
  /** It makes a request or runs a command. */
  has_exchanges: boolean;
}

/** Of so many, the test's own inputs are kept beside the others, so that a task has a sample. */
const ORIGINALS = 3;
const CALLERS = 2;
const GIVES_VALUE = /^>>> .*\n(?!>>>|\.\.\. |```|Traceback |(True|False|\[\]|\{\})$)/m;
const ONLY_GAP = /^\W*…\W*$/;
const AGE = /\b\d+(?= (years|months|weeks|days) ago\b)/g;
const STOPS_CLOCK = /freeze|travel|time_machine/;
const TIME =
  /\d\d:\d\d|\b(\w+day|tomorrow|mon|tue|wed|thu|fri|sat|sun|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\b/i;

/**
 * The cases that may be worth a scenario, best first, each with the `lines` that no session shows. One `is_wanted`
 * anyway if it makes a request or runs a command, which a session shows badly, or if only it can show a choice or a call.
 */
export function chooseCases(
  { tests, reach, openings }: ObserveRequest,
  seen: { observations: readonly Observation[]; sessions: readonly Example[]; choices: readonly Choice[] },
): (Case & { lines: LineKey[]; is_wanted: boolean })[] {
  const crossing = new Set(
    seen.observations.flatMap(({ event, test }) =>
      event === 'request' || event === 'command' ? functionOfTest(test) : [],
    ),
  );
  const sessions = seen.sessions.filter(({ test }) => !crossing.has(test));
  const errors = seen.observations.filter(
    ({ event, test }) => event === 'error' && !crossing.has(functionOfTest(test)),
  );
  const shown = new Set([...sessions, ...errors].flatMap(({ lines }) => lines));
  const hasSession = (test: TestId): boolean => sessions.some((each) => each.test === functionOfTest(test));
  const checking = new Set(
    seen.choices.flatMap((choice) => (choice.tests.some(hasSession) ? [] : (choice.tests[0] ?? []))),
  );
  const calling = callersOfUnshown({ tests, reach }, seen.observations, sessions);
  const unshown = Object.entries(reach).filter(([line]) => !shown.has(line));
  return unique([...calling, ...tests]).flatMap((id) => {
    const [place, opening] = [tests.indexOf(id), openings.find((each) => each.id === functionOfTest(id))];
    const lines = unshown.flatMap(([line, places]) => (places.includes(place) ? line : []));
    const has_exchanges = crossing.has(functionOfTest(id));
    const is_wanted = has_exchanges || checking.has(id) || calling.includes(id);
    return opening && (is_wanted || lines.length > 0) ? { id, opening, has_exchanges, lines, is_wanted } : [];
  });
}

/** For each part of the interface, a few tests that call it, and run a line of which no session that calls it shows a value. */
function callersOfUnshown(
  { tests, reach }: Pick<ObserveRequest, 'tests' | 'reach'>,
  observations: readonly Observation[],
  sessions: readonly Example[],
): TestId[] {
  const failing = new Set(observations.flatMap(({ event, test }) => (event === 'error' ? test : [])));
  const calls = observations.flatMap((each) =>
    each.event === 'call' && each.callee && !failing.has(each.test) ? each : [],
  );
  return [...groupBy(calls, ({ callee = '' }) => callee)].flatMap(([callee, own]) => {
    const calling = sessions.filter(({ transcript }) =>
      transcript
        .match(/^>>> .*/gm)
        ?.join()
        .split(/\W+/)
        .includes(callee),
    );
    const shown = new Set(
      calling.flatMap(({ transcript, lines }) => (GIVES_VALUE.test(transcript) ? lines : [])),
    );
    const places = new Set(Object.entries(reach).flatMap(([line, ranBy]) => (shown.has(line) ? [] : ranBy)));
    const cases = tests.filter(
      (id, place) =>
        places.has(place) &&
        own.some(({ test }) => test === id) &&
        !calling.some(({ test }) => test === functionOfTest(id)),
    );
    return [...groupBy(cases, functionOfTest).values()].slice(0, CALLERS).map(([first]) => first);
  });
}

/** What a second run must confirm. A test's own inputs are of use only where they show more than the others. */
export function casesToConfirm(
  cases: readonly Case[],
  scenarios: readonly Scenario[],
  choices: readonly Choice[],
  tree: Tree,
): (Case & { changes: Scenario['change'][] })[] {
  const linesOf = oncePer((file: string) => `${tree.get(file)?.bytes}`.split('\n'));
  function textOf(line: LineKey): string {
    const end = line.lastIndexOf(':');
    return linesOf(line.slice(0, end))[Number(line.slice(end + 1)) - 1] ?? '';
  }
  const checking = (wanted: Choice['kind']): Set<TestId> =>
    new Set(choices.flatMap(({ kind, tests }) => (kind === wanted ? tests : [])));
  const [atBounds, seeded] = [checking('bound'), checking('draw')];
  return [...groupBy(scenarios, ({ test }) => test)].flatMap(([test, own], place) => {
    const found = cases.find(({ id }) => id === test);
    if (!found || seeded.has(test) || own.some((each) => dependsOnClock(each, textOf))) return [];
    const kept = place < ORIGINALS || atBounds.has(test) ? own : own.slice(-1);
    return {
      id: test,
      opening: found.opening,
      has_exchanges: found.has_exchanges,
      changes: kept.map(({ change }) => change),
    };
  });
}

/** Each scenario that both runs told alike, with a gap wherever their answers differ. */
export function confirmedScenarios(
  first: readonly Scenario[],
  second: readonly Scenario[],
  { choices, errors }: { choices: readonly Choice[]; errors: ReadonlySet<string> },
): Example[] {
  const outlineOf = ({ test, change, parts, lines }: Scenario): string =>
    JSON.stringify([
      test,
      change,
      lines,
      parts.map((part) => (part.kind === 'code' ? part.code : part.kind)),
    ]);
  const others = new Map(second.map((scenario) => [outlineOf(scenario), scenario]));
  const casesOf = groupBy(unique(first.map(({ test }) => test)), functionOfTest);
  return first.flatMap((scenario) => {
    const other = others.get(outlineOf(scenario));
    const parts = other && agreed(scenario.parts, other.parts);
    const isUseless = (part: Part, place: number): boolean =>
      isStrayError(answerIn(part), errors) ||
      hasFrames(answerIn(part)) ||
      (ONLY_GAP.test(answerIn(part)) && !isDeepStrictEqual(part, scenario.parts[place]));
    if (!parts || parts.some(isUseless)) return [];
    const [test, isFresh] = [functionOfTest(scenario.test), Object.keys(scenario.change).length > 0];
    const original = first.find((each) => each.test === scenario.test) ?? scenario;
    // It may have differed from its test only in what differs on every run.
    if (isFresh && isDeepStrictEqual(gistOf(agreed(scenario.parts, original.parts)), gistOf(parts)))
      return [];
    const text = writeScenario(withoutAges(parts, scenario.set_up));
    const shown = `${scenario.set_up} ${text.given} ${text.transcript}`.toLowerCase();
    const checked = scenario.is_complete ? choices.filter(({ tests }) => tests.includes(scenario.test)) : [];
    return {
      ...{
        test,
        isFresh,
        ...text,
        lines: scenario.lines,
        fixtures: scenario.fixtures,
        implicit: scenario.implicit,
      },
      isPartial: !scenario.is_complete,
      setUp: scenario.set_up.flatMap(setUpOf),
      isOneOfMany: (casesOf.get(test)?.length ?? 0) > 1,
      reveals: checked.flatMap((choice) => (isRevealed(choice, shown, isFresh) ? choice.id : [])),
    };
  });
}

/** A command's "7 years ago" holds only for a year, unless the clock is stopped or the words were given to it. */
function withoutAges(parts: readonly Part[], setUp: readonly string[]): Part[] {
  const given = JSON.stringify([setUp, parts.map((part) => ({ ...part, output: '' }))]);
  const isFixed = STOPS_CLOCK.test(given) || /\bago\b|timedelta/.test(given);
  return parts.map((part) =>
    part.kind === 'command' && !isFixed ? { ...part, output: part.output.replace(AGE, '…') } : part,
  );
}

/** The test fails without the choice, and the scenario answers all that the test asks. Other inputs may miss a bound. */
function isRevealed({ kind, value }: Choice, shown: string, isFresh: boolean): boolean {
  if (kind !== 'key' && kind !== 'text') return kind !== 'bound' || !isFresh;
  // Markup and fields are in no answer.
  const fixed = value.toLowerCase().replace(/\[[^\]]*\]|\{[^}]*\}|%\w/g, ' ');
  const [words, inExample] = [fixed, shown].map((text): string[] => text.match(/[\p{L}\d_]+/gu) ?? []);
  return words?.length ? words.every((word) => inExample?.includes(word)) : shown.includes(fixed.trim());
}

/** Two runs within a second may agree on what another day would not. Whole dates near today become gaps anyway. */
function dependsOnClock({ set_up, parts, lines }: Scenario, textOf: (line: LineKey) => string): boolean {
  const code = [...set_up, ...parts.flatMap((part) => (part.kind === 'code' ? part.code : []))].join('\n');
  if (racesClock(code) || withoutLocal(code) !== code) return true;
  const answers = withoutLocal(
    JSON.stringify(parts.map((part) => (part.kind === 'code' ? part.output : part))),
  );
  if (!isSteady(code)) return TIME.test(answers) || /\d{4}/.test(answers);
  return !STOPS_CLOCK.test(code) && !lines.map(textOf).every(isSteady) && TIME.test(answers);
}

/** What is asked of the feature, and answered. */
function gistOf(parts: readonly Part[]): Part[] {
  return parts.filter((part) => part.kind !== 'code' || part.output || part.runs_feature);
}

function answerIn(part: Part): string {
  return part.kind === 'code' ? part.output : part.kind === 'has' ? part.text : '';
}
