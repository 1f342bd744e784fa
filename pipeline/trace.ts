import { unique } from '../base/collections.js';
import { reporterFor, withContext } from '../execution/context.js';
import type { RunOptions, TraceResult } from '../execution/options.js';
import { firstLimits } from '../execution/time-limits.js';
import type { Codebase } from '../extractors/seam/codebase.js';
import type { CodeLocation, TestId, TestRun } from '../extractors/seam/test-run.js';
import { filesThatRan, reportTestCount } from './analyse/analyse.js';
import { traceSuite } from './baseline/baseline.js';
import { explainSuiteFailure } from './baseline/explain.js';
import { describeUnloaded } from './baseline/left-out.js';
import { findNoOwnCode } from './baseline/own-code.js';
import { SuiteError } from './baseline/suite-error.js';
import { chooseEnvironment, openProject, pinSource } from './environment/environment.js';
import { readTarget } from './job/target.js';

export interface TraceOptions extends RunOptions {
  repo: string;
  ref?: string;
}

/** Runs a repository's suite once, and says which of its source functions each test ran. */
export async function trace(options: TraceOptions): Promise<TraceResult> {
  const target = readTarget({ repo: options.repo, ref: options.ref });
  return withContext(options, async (context) => {
    const job = { context, target, report: reporterFor(target.address.name, options) };
    const source = await pinSource(job);
    const environment = await chooseEnvironment(job, source);
    const project = await openProject(job, source, environment);
    const explain = (error: SuiteError): Promise<Error> =>
      explainSuiteFailure(job, environment, source, error);

    job.report.stage('trace');
    const run = await traceSuite(
      (request) =>
        project.tests.run(source.tree, {
          ...request,
          onCount: (done, total) => reportTestCount(job, { run: 1, done, total }),
        }),
      firstLimits(options.timeout),
    ).catch(async (error: unknown) => {
      throw error instanceof SuiteError ? await explain(error) : error;
    });
    for (const sentence of describeUnloaded(run)) job.report.note(sentence);
    const codebase = await project.readCodebase(source.tree, {
      tests: run.collected,
      ranFiles: filesThatRan(run.calls),
    });
    // An empty trace is still the true one.
    const noOwnCode = findNoOwnCode(run, codebase);
    if (noOwnCode) job.report.warn((await explain(noOwnCode)).message);
    const tests = run.collected.map((test) => [test, describeTest(run, test, codebase)]);
    return { tests: Object.fromEntries(tests), seconds: run.seconds };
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
