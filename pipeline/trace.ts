import { unique } from '../base/collections.js';
import type { LanguageName } from '../dataset/schema/language-name.js';
import type { TestId } from '../dataset/schema/test-id.js';
import { withContext } from '../execution/context.js';
import type { RunOptions, TraceResult } from '../execution/options.js';
import { firstLimits } from '../execution/time-limits.js';
import { LANGUAGES } from '../extractors/registry.js';
import type { Codebase } from '../extractors/seam/codebase.js';
import type { CodeLocation, TestRun } from '../extractors/seam/test-run.js';
import { filesThatRan, reportTestCount } from './analyse/trace-tests.js';
import { traceSuite } from './baseline/baseline.js';
import { explainSuiteFailure } from './baseline/explain.js';
import { describeUnloaded } from './baseline/left-out.js';
import { findNoOwnCode } from './baseline/own-code.js';
import { SuiteError } from './baseline/suite-error.js';
import { lockEnvironment, openProject } from './environment/environment.js';
import { targetsByLanguage } from './environment/languages.js';
import { pinSource } from './environment/pin-source.js';
import { startRun } from './job/run.js';
import { readOptions } from './job/settings.js';
import { readTarget } from './job/target.js';

export interface TraceOptions extends RunOptions {
  repo: string;
  ref?: string;
  /** Defaults to the one with most test files. */
  language?: LanguageName;
}

/** Runs a repository's suite once, and says which of its source functions each test ran. */
export async function trace(options: TraceOptions): Promise<TraceResult> {
  const request = { repo: options.repo, ref: options.ref };
  const settings = readOptions({ ...options, repos: [request] });
  // A wrong address is reported before a runtime is looked for.
  readTarget(request);
  return withContext(options, async (context) => {
    const started = startRun(context, request, settings);
    const source = await pinSource(started);
    const [target, ...others] = targetsByLanguage(started.target, source.tree, settings);
    const run = { ...started, target };
    for (const { language } of others)
      run.report.note(`it has ${LANGUAGES[language].title} tests too, which --language ${language} traces`);
    const project = await openProject(run, source, await lockEnvironment(run, source));
    const explain = (error: SuiteError): Promise<Error> => explainSuiteFailure(run, project, source, error);

    run.report.stage('trace');
    const traced = await traceSuite(
      (request) =>
        project.tests.run(source.tree, {
          ...request,
          onCount: (done, total) => reportTestCount(run, { run: 1, done, total }),
        }),
      firstLimits(settings.timeout),
    ).catch(async (error: unknown) => {
      throw error instanceof SuiteError ? await explain(error) : error;
    });
    for (const sentence of describeUnloaded(traced)) run.report.note(sentence);
    const codebase = await project.readCodebase(source.tree, {
      tests: traced.collected,
      ranFiles: filesThatRan(traced.calls),
    });
    // An empty trace is still the true one.
    const noOwnCode = findNoOwnCode(traced, codebase);
    if (noOwnCode) run.report.warn((await explain(noOwnCode)).message);
    const tests = traced.collected.map((test) => [test, describeTest(traced, test, codebase)]);
    return { tests: Object.fromEntries(tests), seconds: traced.seconds };
  });
}

function describeTest(
  { calls, results }: TestRun,
  test: TestId,
  codebase: Codebase,
): TraceResult['tests'][string] {
  const nameOf = (location: CodeLocation): string =>
    codebase.locate(location) ?? `${location.file}::${location.name}`;
  const inSource = [...(calls.byTest.get(test) ?? [])].filter(({ file }) => codebase.roleOf(file) !== 'test');
  const result = results.get(test);
  const wasCutShort = result?.problem?.type === 'Hang' || result?.problem?.type === 'Crash';
  return {
    outcome: result?.outcome ?? 'error',
    functions: unique(inSource.map(nameOf)).sort(),
    ...(wasCutShort || calls.incomplete.has(test) ? { incomplete: true } : {}),
  };
}
