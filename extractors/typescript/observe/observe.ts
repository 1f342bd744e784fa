import { isDeepStrictEqual } from 'node:util';
import { fileOfTest } from '../../../dataset/schema/test-id.js';
import type { Tree } from '../../../tree/tree.js';
import type { Observed, ObserveRequest } from '../../seam/observation.js';
import { agreedObservations, withoutLocal } from '../../shared/observe/agreement.js';
import type { Instrumentation } from '../instrument/instrument.js';
import type { Seen } from '../probe/protocol/observations.js';
import type { Installation } from '../sandbox/installation.js';
import { errorsSeen, watchErrors } from './errors.js';
import { cutShort, type Session, toExamples } from './examples.js';
import { captureCases, completeScripts, readOpenings } from './openings.js';
import { type Replay, replayFiles, STEPS } from './replay-files.js';
import {
  changeSteps,
  optionsFor,
  type ParsedScript,
  vocabularyOf,
  withChangeableLiterals,
} from './variation.js';
import { type WatchedRuns, withWatchedRuns } from './watched-runs.js';
import { worthWatching } from './worth-watching.js';

/** The ways in which code learns where it lies. */
const READS_PATH =
  /\b(__dirname|__filename|import\.meta|cwd|stack)\b|['"](node:)?(path|fs|url|child_process)\b/;

/**
 * Watches the tests for errors and for the values in their tables. Then it runs their openings as scripts, and varies
 * the inputs. It does both again, with the scripts as they will be printed and in reverse order.
 */
export function observe(installation: Installation, tree: Tree, request: ObserveRequest): Promise<Observed> {
  const openings = readOpenings(tree, request);
  const extra: Instrumentation['extra'] = {
    files: new Set([...Object.keys(request.feature), ...openings.map(({ file }) => file)]),
    add(file) {
      watchErrors(file, request.feature[file.path] ?? [], request.interface[file.path] ?? []);
      captureCases(file, openings);
    },
  };

  return withWatchedRuns(installation, tree, request, async ({ run, move, linesOf }) => {
    function replay(replays: readonly Replay[]): ReturnType<WatchedRuns['run']> {
      const { files, tests } = replayFiles(replays, installation.record.settings.suite.runner);
      return run(tests, { files });
    }

    const watched = await run(worthWatching(tree, request, openings), { extra });
    const scripts = completeScripts(openings, watched.events);
    const vocabulary = vocabularyOf(tree, request.sourceFiles);
    const tried = await replay(scripts.map((script) => toReplay(script, vocabulary)));
    const sessions = sessionsOf(scripts, tried.events)
      .filter(({ answers }) => answers.some(({ probes }) => probes.length > 0))
      .reverse();

    // Under another path, all files are compiled anew.
    const files = [...request.sourceFiles, ...request.tests.map(fileOfTest)];
    if (files.some((path) => READS_PATH.test(`${tree.get(path)?.bytes}`))) await move();
    const errors = errorsSeen(watched.events, linesOf);
    const watchedAgain = await run([...new Set(errors.map(({ test }) => test))], { extra });
    const again = await replay(sessions.map(({ script }) => ({ script, options: {} })));
    return {
      ...([watched, tried, watchedAgain, again].some(({ isCutShort }) => isCutShort) && { isCutShort: true }),
      observations: agreedObservations(errors, errorsSeen(watchedAgain.events, linesOf)),
      examples: toExamples(confirmed(sessions, again.events).reverse(), linesOf),
      choices: [],
      contradicted: [],
      unimportable: [],
      log: watched.log + tried.log,
    };
  });
}

function toReplay(script: ParsedScript, vocabulary: ReadonlySet<string>): Replay {
  const steps = script.steps.map((step) => ({
    ...step,
    code: withChangeableLiterals(step, `${STEPS}.literal`),
  }));
  return { script: { ...script, steps }, options: optionsFor(script, vocabulary) };
}

function sessionsOf(scripts: readonly ParsedScript[], events: readonly Seen[]): Session[] {
  const isPortable = (text: string): boolean => withoutLocal(text) === text;
  return events.flatMap((event) => {
    const script = event.event === 'answers' && scripts[event.script];
    if (!script) return [];
    const isFresh = Object.keys(event.change).length > 0;
    const changed = isFresh ? changeSteps(script, event.change) : script.steps;
    const [steps, answers] = [
      changed.flatMap((step) => step ?? []),
      event.answers.filter((_, place) => changed[place]),
    ];
    const session = cutShort({ script: { ...script, steps }, answers, isFresh }, isPortable);
    const isSame = session.script.steps.every(({ code }) => script.steps.some((step) => step.code === code));
    return isFresh && isSame ? [] : session;
  });
}

/** Each session, as far as the second run gave the same answers. */
function confirmed(sessions: readonly Session[], events: readonly Seen[]): Session[] {
  return events.flatMap((event) => {
    const session = event.event === 'answers' && sessions[event.script];
    if (!session) return [];
    // A cache may spare one run some lines.
    const shownAt = ({ answers }: Pick<Session, 'answers'>, place: number): unknown => ({
      ...answers[place],
      probes: [],
    });
    return cutShort(session, (_, place) => isDeepStrictEqual(shownAt(session, place), shownAt(event, place)));
  });
}
