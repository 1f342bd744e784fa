import { FeatcarveError } from '../../base/errors.js';
import type { TestRun } from '../../extractors/seam/test-run.js';

export type SuiteFailure =
  | 'not-started'
  | 'no-tests'
  | 'nothing-loads'
  | 'nothing-passes'
  | 'unfinished'
  | 'too-flaky'
  | 'no-own-code';

/** The untouched suite cannot carry tasks. The message is the cause alone: `explain.ts` adds the advice. */
export class SuiteError extends FeatcarveError {
  constructor(
    readonly kind: SuiteFailure,
    cause: string,
    /** The run that showed it. */
    readonly run: TestRun,
  ) {
    super(cause);
  }
}
