import { posix } from 'node:path';
import picomatch from 'picomatch';
import { fileOfTest, functionOfTest } from '../../../dataset/schema/test-id.js';
import type { Tree } from '../../../tree/tree.js';
import { isHang } from '../../seam/test-run.js';
import type { ProcessRequest, RunPaths } from '../../shared/runner/launcher.js';
import type { Instrumented } from '../instrument/instrument.js';
import type { Job } from '../probe/protocol/job.js';
import type { Suite, TypeScriptSettings } from '../settings/schema.js';
import { isCode, isDeclarationFile, isTypeScript } from '../syntax/parse.js';
import { PROBE_FOLDER } from './programs.js';

/** Loading a file includes compiling all that it imports, which a test's own time says nothing about. */
const LOAD_SECONDS = 90;

const MOST_HANGS_IN_FUNCTION = 3;
const MOST_HANGS_IN_FILE = 6;

/** What `node --test` runs when it is given nothing, without the extensions. */
const NODE_NAMES = ['**/test', '**/test-*', '**/*[._-]test', '**/test/**/*'];

const FIRST_TO_STRIP_TYPES = 22;

const TITLE_FILTER = /^(-[tgf]|--(testNamePattern|f?grep|test-(name|skip)-pattern))(=|$)/;

export function describeJob(
  { suite, build, node }: TypeScriptSettings,
  request: ProcessRequest,
  paths: RunPaths,
  tree: Tree,
  { probes, testFiles }: Pick<Instrumented, 'probes' | 'testFiles'>,
): Job {
  const { testSeconds, runSeconds, own } = request.limits;
  return {
    workspace: paths.workspace,
    output: paths.output,
    programs: `${paths.root}/${PROBE_FOLDER}`,
    cache: `${paths.root}/cache`,
    suite: request.canary ? withoutTitleFilters(suite) : suite,
    build,
    patterns: suite.runner === 'node' ? nodePatterns(suite, Number(node)) : [],
    only: request.only ?? null,
    skip: request.skip ?? [],
    // Mocha's files share their globals and hooks, so one that declares no test may be needed by the others.
    leaveOut: filesToLeaveOut(
      request,
      suite,
      suite.runner === 'mocha' ? testFiles : [...tree.keys()].filter(isCode),
    ),
    givenUp: request.trace ? findGivenUp(request) : {},
    needsTypes: suite.runner === 'jest' && needsTypes(tree),
    canary: request.canary?.name ?? null,
    limits: {
      loadSeconds: Math.max(testSeconds, Math.min(LOAD_SECONDS, runSeconds / 2)),
      // A test is timed together with its hooks.
      testSeconds: own ? Math.max(own.callSeconds, own.fixtureSeconds) : testSeconds,
      slow: own?.slow ?? {},
    },
    stopAfterFailures: request.stopAfterFailures ?? null,
    stopAtHang: request.stopAtHang ?? false,
    probes,
    progressMark: request.progressMark ?? null,
    guard: request.guard ? { key: request.guard.key, protected: request.guard.protected } : null,
  };
}

/** They would skip the canaries. A run that has those lists its tests anyway. */
function withoutTitleFilters(suite: Suite): Suite {
  const takesValue = (word = ''): boolean => TITLE_FILTER.test(word) && !word.includes('=');
  const others = (words: readonly string[]): string[] =>
    words.filter(
      (word, index) =>
        !TITLE_FILTER.test(word) && !/^(-i|--invert)$/.test(word) && !takesValue(words[index - 1]),
    );
  return { ...suite, args: others(suite.args), node_args: others(suite.node_args) };
}

function needsTypes(tree: Tree): boolean {
  return [...tree].some(([path, { bytes }]) => {
    if (/(^|\/)tsconfig[^/]*\.json$/.test(path))
      return /^\s*"emitDecoratorMetadata"\s*:\s*true/m.test(`${bytes}`);
    return (
      isTypeScript(path) && bytes.includes(isDeclarationFile(path) ? 'const enum ' : 'declare const enum ')
    );
  });
}

function filesToLeaveOut(
  request: ProcessRequest,
  { runner }: Suite,
  candidates: readonly string[],
): string[] {
  const { only, collectAll, skip = [], earlier } = request;
  const wanted = new Set(only?.map(fileOfTest));
  const unwanted = only && !collectAll ? candidates.filter((file) => !wanted.has(file)) : [];
  // The other runners end one file before they start the next. The last is where the earlier process stopped.
  const begun = runner === 'mocha' ? [] : [...(earlier?.keys() ?? [])].map(fileOfTest);
  const ended = begun.filter((file) => file !== begun.at(-1));
  return [...new Set([...skip.filter((each) => !each.includes('::')), ...unwanted, ...ended])];
}

/** Counts the hangs since a test last passed, so that a file in which tests do pass is run to its end. */
function findGivenUp({ earlier }: ProcessRequest): Record<string, string> {
  const streaks = new Map<string, number>();
  for (const [test, result] of earlier ?? [])
    for (const scope of [functionOfTest(test), fileOfTest(test)])
      if (result.outcome === 'passed') streaks.delete(scope);
      else if (isHang(result)) streaks.set(scope, (streaks.get(scope) ?? 0) + 1);
  const reasons = [...streaks].flatMap(([scope, hangs]) => {
    if (scope.includes('::'))
      return hangs < MOST_HANGS_IN_FUNCTION ? [] : [[scope, `${hangs} cases before it hung`]];
    return hangs < MOST_HANGS_IN_FILE ? [] : [[scope, `${hangs} tests before it in its file hung`]];
  });
  return Object.fromEntries(reasons);
}

function nodePatterns({ paths, node_args }: Suite, node: number): string[] {
  const readsTypes =
    node >= FIRST_TO_STRIP_TYPES || node_args.some((option) => /tsx|ts-node|-types|swc|esbuild/.test(option));
  const named = NODE_NAMES.map((name) => `${name}.{js,cjs,mjs${readsTypes ? ',ts,cts,mts' : ''}}`);
  const globs = paths.flatMap((written) => {
    const path = posix.normalize(written).replace(/\/$/, '');
    if (path === '.') return named;
    // It may be a folder.
    return /[*?{]/.test(path)
      ? [path]
      : [path, ...named.map((name) => `${path}/${name}`), ...wholeFolder(path)];
  });
  return (paths.length > 0 ? globs : named).map((glob) => picomatch.makeRe(glob).source);
}

function wholeFolder(path: string): string[] {
  return posix.basename(path) === 'test' ? [`${path}/**/*.{js,cjs,mjs}`] : [];
}
