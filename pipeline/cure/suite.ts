import type { EnvironmentRecord } from '../../dataset/repository.js';
import { FeatcarveError } from '../../errors.js';
import type { Baseline } from '../baseline/baseline.js';
import type { SuiteError, SuiteFailure } from '../baseline/suite-error.js';
import type { Job } from '../prepare.js';
import type { Source } from '../source/source.js';

const ADVICE: Partial<Record<SuiteFailure, string>> = {
  'not-started': 'Check "packages" and "pytest_args".',
  'no-tests': 'featcarve needs a suite that pytest can run; "pytest_args" can say where it is.',
  'nothing-loads': 'Add what is missing with "packages".',
  unfinished: 'Raise --timeout, or deselect slow and hanging tests with "pytest_args".',
  'too-flaky': 'Deselect them with "pytest_args".',
};

/** The error that the user sees: the cause, and what to do about it. */
export async function explainSuiteFailure(
  _job: Job,
  _environment: EnvironmentRecord,
  _source: Source,
  error: SuiteError,
): Promise<Error> {
  const advice = ADVICE[error.kind];
  return advice ? new FeatcarveError(`${error.message} ${advice}`) : error;
}

/** For a suite that works in part. The survey's note has already counted what is left out. */
export async function warnOfLostTests(
  _job: Job,
  _environment: EnvironmentRecord,
  _source: Source,
  _baseline: Baseline,
): Promise<void> {}
