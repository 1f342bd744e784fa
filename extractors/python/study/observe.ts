import { z } from 'zod';
import { groupBy } from '../../../base/collections.js';
import { functionOfTest } from '../../../dataset/schema/test-id.js';
import type { Environment } from '../../../runtime/runtime.js';
import { type Tree, textFile } from '../../../tree/tree.js';
import {
  choiceSchema,
  type Example,
  type Observation,
  type Observed,
  type ObserveRequest,
  observationSchema,
} from '../../seam/observation.js';
import { agreedObservations, withoutLocal } from '../../shared/observe/agreement.js';
import { readEvents } from '../../shared/runner/events.js';
import { type EndedProcess, withTestSandbox } from '../../shared/runner/test-sandbox.js';
import { pytestLauncher } from '../pytest/runner.js';
import type { PythonEnvironment } from '../settings/schema.js';
import { confirmedSessions, foundSessions } from './fresh-inputs.js';
import { probeLauncher } from './probe-launcher.js';
import { casesToConfirm, chooseCases, confirmedScenarios, scenarioSchema } from './scenarios.js';
import { commonDefinitions, isShowable, isStrayError, openings, toExample, transcribe } from './sessions.js';

const texts = z.array(z.string());
const scriptSchema = z.object({
  event: z.literal('script'),
  test: z.string(),
  steps: z.array(texts),
  lines: texts,
});
const djangoSchema = z.object({ event: z.literal('django'), settings: z.string().nullable() });
const longSchema = z.object({ event: z.literal('long'), test: z.string() });
const waitsSchema = z.object({ event: z.literal('waits'), test: z.string() });
const contradictedSchema = z.object({ event: z.literal('contradicted'), definition: z.string() });
const unimportableSchema = z.object({ event: z.literal('unimportable'), path: z.string() });
const revealSchema = z.object({ choice: z.string(), session: z.int(), step: z.int() });
const sessionSchema = z.object({
  test: z.string(),
  is_fresh: z.boolean(),
  is_whole: z.boolean(),
  steps: z.array(z.object({ kind: z.string(), code: z.string(), output: z.string(), lines: texts })),
  options: texts,
});

type Script = z.infer<typeof scriptSchema>;
type Session = z.infer<typeof sessionSchema>;

const REPLAY_SECONDS = 180;
/** Being watched slows a test down this many times, at most. */
const SLOWDOWN = 5;
const MAX_SCRIPTS = 60;

/**
 * Watches the tests, then replays and varies their calls. It does both twice, under two paths and hash seeds.
 * In between, it finds the choices that the tests check.
 */
export function observe(
  environment: Environment,
  record: PythonEnvironment,
  tree: Tree,
  request: ObserveRequest,
): Promise<Observed> {
  const next = { module: '', input: {} };
  const { testFiles: test_files, feature, hidden, limits } = request;

  return withTestSandbox(environment, probeLauncher(pytestLauncher(record), next), tree, async (sandbox) => {
    function watch(variation: number, only: readonly string[]): Promise<EndedProcess> {
      Object.assign(next, {
        module: 'observe',
        input: { test_files, feature, interface: request.interface },
      });
      const slowed = { runSeconds: SLOWDOWN * limits.runSeconds, testSeconds: SLOWDOWN * limits.testSeconds };
      return sandbox.launch({ limits: slowed, variation, only, onlyListed: true });
    }
    const watched = await watch(0, request.tests);
    const seen = observationsOf(watched);
    const long = new Set(eventsOf(watched, 'observations', longSchema).map(({ test }) => test));
    const brief = request.tests.filter((test) => !long.has(test));
    // An example runs a dozen times, and what it shows of a wait is a race against the clock.
    const waiting = eventsOf(watched, 'observations', waitsSchema).map(({ test }) => test);
    const slow = new Set(waiting.map(functionOfTest));
    const isQuick = (test: string): boolean => !slow.has(functionOfTest(test));
    const [django] = eventsOf(watched, 'observations', djangoSchema);
    function replay(variation: number, scripts: object): Promise<EndedProcess> {
      const common = { test_files, feature, hidden, django_settings: django?.settings ?? null };
      Object.assign(next, { module: 'examples', input: { ...common, ...scripts } });
      return sandbox.launch({ limits: { ...limits, runSeconds: REPLAY_SECONDS }, variation });
    }
    const tried = await replay(0, {
      ...{ documented: request.documented, vocabulary: request.sourceFiles },
      tests: request.openings.filter(({ id }) => isQuick(id)),
      scripts: chooseScripts(faithfulScripts(watched, seen).filter(({ test }) => isQuick(test))),
      import_paths: request.importPaths,
      varies: true,
      options: request.options,
      choices: {},
      covered: Object.keys(request.reach),
      fresh: [],
    });
    Object.assign(next, {
      module: 'choices',
      input: { test_files, feature, reach: request.reach, long: [...long], waiting },
    });
    const forking = { ...limits, runSeconds: REPLAY_SECONDS + SLOWDOWN * limits.runSeconds };
    const altered = await sandbox.launch({ limits: forking, only: request.tests });
    const choices = eventsOf(altered, 'choices', choiceSchema);

    const sessions = withoutStrayErrors(eventsOf(tried, 'examples', sessionSchema), seen);
    const cases = chooseCases(request, {
      observations: seen,
      sessions: confirmedExamples(sessions, tried, tried.scrub),
      choices,
    }).filter(({ id }) => !long.has(id) && isQuick(id));
    async function stage(variation: number, cases: readonly { id: string }[]): Promise<EndedProcess[]> {
      if (cases.length === 0) return [];
      const input = { test_files, feature, hidden, cases, vocabulary: variation ? [] : request.sourceFiles };
      Object.assign(next, { module: 'scenarios', input });
      return [await sandbox.launch({ limits: forking, variation, only: cases.map(({ id }) => id) })];
    }
    const staged = await stage(0, cases);

    await sandbox.moveWorkspace();
    const scripts = sessions.map(({ test, steps }) => ({
      test,
      steps: steps.map(({ kind, code }) => [kind, code]),
    }));
    const watchedAgain = await watch(1, brief);
    const again = await replay(1, {
      tests: [],
      documented: [],
      import_paths: [],
      vocabulary: [],
      scripts,
      varies: false,
      options: [],
      choices: Object.fromEntries(
        choices.flatMap(({ id, kind, tests }) => (kind === 'draw' ? [] : [[id, tests.map(functionOfTest)]])),
      ),
      scripts_per_choice: request.examplesPerChoice,
      covered: [],
      fresh: foundSessions(tried).map(({ steps }) => steps),
    });
    const stagedAgain = await stage(1, casesToConfirm(cases, staged.flatMap(scenariosOf), choices, tree));
    const isCutShort = [watched, tried, altered, watchedAgain, again, ...staged, ...stagedAgain].some(
      ({ exit, output }) => exit.status === 'timed-out' || output.get('hang')?.bytes.length,
    );
    const observations = agreedObservations(seen, observationsOf(watchedAgain));
    const errors = new Set(observations.flatMap((each) => (each.event === 'error' ? each.type : [])));
    const scenarios = confirmedScenarios(staged.flatMap(scenariosOf), stagedAgain.flatMap(scenariosOf), {
      choices,
      errors,
    });
    // It shows a request or a command line better than a session on its client does.
    const replaced = new Set(scenarios.flatMap(({ test, steps }) => (steps === 0 ? test : [])));
    const replayed = confirmedExamples(sessions, again, tried.scrub);
    return {
      ...(isCutShort && { isCutShort }),
      observations,
      examples: [...replayed.filter(({ test }) => !replaced.has(test)), ...scenarios],
      fresh: confirmedSessions(tried, again),
      choices,
      log: watched.scrub([watched, tried, altered, ...staged].map(({ printed }) => printed).join('')),
      unimportable: eventsOf(tried, 'examples', unimportableSchema).map(({ path }) => path),
      contradicted: eventsOf(tried, 'examples', contradictedSchema).map(({ definition }) => definition),
    };
  });
}

function eventsOf<T>({ output }: EndedProcess, file: string, schema: z.ZodType<T>): T[] {
  return [...readEvents(output.get(file), schema)];
}

function scrubbedEventsOf<T>({ output, scrub }: EndedProcess, file: string, schema: z.ZodType<T>): T[] {
  return [...readEvents(textFile(scrub(output.get(file)?.bytes.toString() ?? '')), schema)];
}

function observationsOf(ended: EndedProcess): Observation[] {
  return scrubbedEventsOf(ended, 'observations', observationSchema);
}

function scenariosOf(ended: EndedProcess): z.infer<typeof scenarioSchema>[] {
  return scrubbedEventsOf(ended, 'scenarios', scenarioSchema);
}

/** A script has only its test's calls, so it would reach the real thing where the test had patched in a mock. */
function faithfulScripts(watched: EndedProcess, observations: readonly Observation[]): Script[] {
  const patching = new Set(
    observations.flatMap((each) => (each.event === 'double' && each.target ? each.test : [])),
  );
  return eventsOf(watched, 'observations', scriptSchema).filter(({ test }) => !patching.has(test));
}

/** The shortest two of each set of lines. Those that reach a line which no earlier one does come first. */
function chooseScripts(scripts: readonly Script[]): Script[] {
  const size = ({ steps }: Script): number => steps.join().length;
  const distinct = [...groupBy(scripts, ({ steps }) => steps.join()).values()].flatMap((same) =>
    same.slice(0, 1),
  );
  const shortest = [
    ...groupBy(
      distinct.toSorted((a, b) => size(a) - size(b)),
      ({ lines }) => lines.join(),
    ).values(),
  ].flatMap((alike) => alike.slice(0, 2));
  const reached = new Set<string>();
  const novel: Script[] = [];
  for (const script of shortest) {
    if (script.lines.some((line) => !reached.has(line))) novel.push(script);
    for (const line of script.lines) reached.add(line);
  }
  return [...new Set([...novel, ...shortest])]
    .slice(0, MAX_SCRIPTS)
    .map((script) => ({ ...script, test: functionOfTest(script.test) }));
}

/** A session that lacks some of its test's set-up may fail in a way that the test does not. It ends before that. */
function withoutStrayErrors(sessions: readonly Session[], observations: readonly Observation[]): Session[] {
  const raised = observations.flatMap((each) => (each.event === 'error' ? each : []));
  const byTest = groupBy(raised, ({ test }) => functionOfTest(test));
  return sessions.map((session) => {
    const errors = new Set(byTest.get(session.test)?.map(({ type }) => type));
    const end = session.steps.findIndex(({ output }) => isStrayError(output, errors));
    return end < 0 ? session : { ...session, is_whole: false, steps: session.steps.slice(0, end) };
  });
}

/** Each session, as far as both runs gave the same answers and none is local to this machine. */
function confirmedExamples(
  first: readonly Session[],
  again: EndedProcess,
  scrub: (text: string) => string,
): Example[] {
  const second = eventsOf(again, 'examples', sessionSchema);
  const reveals = groupBy(eventsOf(again, 'examples', revealSchema), ({ session }) => session);
  const confirmed = new Set(second.flatMap(({ steps }) => openings(steps).map(transcribe)));
  const common = commonDefinitions(first);
  const isLocal = (text: string): boolean => withoutLocal(scrub(text)) !== text;
  return first.flatMap(({ test, is_fresh: isFresh, is_whole: isWhole, steps, options }, index) => {
    // A varied session follows its original. Its changed words could hide a path or a day of this run.
    if (isFresh && first[index - 1]?.steps.some(({ code }) => isLocal(code))) return [];
    const longest = openings(steps).findLast((opening) => {
      const text = transcribe(opening);
      return confirmed.has(text) && opening.every(isShowable) && !isLocal(text);
    });
    const example = longest && toExample(longest, common);
    if (!longest || !example?.lines.length) return [];
    const revealed = (reveals.get(index) ?? []).filter(({ choice, step }) => {
      const output = longest[step]?.output;
      // A yes or a no may turn on a text without showing it.
      return output !== undefined && !(choice.startsWith('text') && /^(True|False)$/.test(output));
    });
    const given = options.filter((name) => example.transcript.includes(`${name}=`));
    const isPartial = !isWhole || longest.length < (openings(steps).at(-1)?.length ?? 0);
    return {
      test,
      isFresh,
      isPartial,
      ...example,
      options: given,
      reveals: revealed.map(({ choice }) => choice),
    };
  });
}
