import { groupBy } from '../../base/collections.js';
import { FeatcarveError } from '../../base/errors.js';
import type { EnvironmentRecord } from '../../dataset/schema/repository.js';
import { cureSuite } from '../../extractors/python/environment/index.js';
import type { Cure } from '../../extractors/seam/cure.js';
import { describeProblem, fileOfTest, type Problem, type TestRun } from '../../extractors/seam/test-run.js';
import type { RepositoryRun } from '../environment/environment.js';
import { explain } from '../environment/explain.js';
import type { Source } from '../source/source.js';
import type { Baseline } from './baseline.js';
import type { SuiteError, SuiteFailure } from './suite-error.js';

/** Fewer failures than this share of the suite are not worth another install. */
const NOTABLE_LOSS = 0.05;
/** The end of a log holds the error that stopped the run. */
const LOG_END = 4000;

const GENERAL_CURES: Partial<Record<SuiteFailure, Cure>> = {
  'too-flaky': { advice: 'Leave the files with such tests out, with "--ignore=FILE" under "pytest_args".' },
  'no-own-code': {
    advice:
      'They test an installed package, or a program that is not Python. If that package is in this repository, name its folder under "packages", as "./FOLDER".',
  },
};

/** The error that the user sees: the cause, and what to do about it. */
export async function explainSuiteFailure(
  { target }: RepositoryRun,
  environment: EnvironmentRecord,
  source: Source,
  { kind, message, run }: SuiteError,
): Promise<Error> {
  const texts = [...commonestFirst(run).map(([text]) => text), run.log.slice(-LOG_END)];
  const cure =
    kind === 'unfinished'
      ? cureSlowness(environment, run)
      : (GENERAL_CURES[kind] ?? texts.map((text) => cureSuite(source.tree, environment, text)).find(Boolean));
  return new FeatcarveError(await explain(target, source, { problem: message, cure, log: run.log }));
}

/** For a suite that works in part: warns where one cause, which has a cure, costs many tests. */
export async function warnOfLostTests(
  { target, report }: RepositoryRun,
  environment: EnvironmentRecord,
  source: Source,
  { traced }: Baseline,
): Promise<void> {
  for (const [text, lost] of commonestFirst(traced)) {
    const files = lost.filter(({ id }) => traced.uncollected.has(id));
    if (files.length === 0 && lost.length < NOTABLE_LOSS * traced.collected.length) continue;
    const cure = cureSuite(source.tree, environment, text);
    if (!cure) continue;
    const what = files[0]
      ? `The tests of ${files[0].id}${files.length > 1 ? ' and other files' : ''}`
      : `${lost.length} tests`;
    const problem = `${what} are lost to ${describeProblem(lost[0]?.problem)}`;
    return report.warn(await explain(target, source, { problem, cure, log: traced.log }));
  }
}

/** A run's problems as text, each with the tests and files that have it. */
function commonestFirst(run: TestRun): [string, { id: string; problem: Problem }[]][] {
  const failed = [...run.uncollected, ...run.results].flatMap(([id, { outcome, problem }]) =>
    problem && (outcome === 'failed' || outcome === 'error') ? { id, problem } : [],
  );
  const groups = groupBy(
    [...(run.problem ? [{ id: '', problem: run.problem }] : []), ...failed],
    ({ problem }) => `${problem.type}: ${problem.message}`,
  );
  return [...groups].sort(([, a], [, b]) => b.length - a.length).slice(0, 10);
}

function cureSlowness({ settings }: EnvironmentRecord, run: TestRun): Cure {
  const hanging = [...run.results]
    .filter(([, { problem }]) => problem?.type === 'Hang')
    .map(([id]) => fileOfTest(id));
  if (hanging.length === 0)
    return {
      advice: 'It needs more time.',
      overrides: { timeout: Math.ceil(4 * Math.max(run.seconds, 60)) },
    };
  const prefix = settings.pytest.cwd === '.' ? '' : `${settings.pytest.cwd}/`;
  const pytest_args = [...new Set(hanging)].map((file) => `--ignore=${file.slice(prefix.length)}`);
  return {
    advice: 'Tests in these files hang, as when they wait for a network.',
    overrides: { pytest_args },
  };
}
