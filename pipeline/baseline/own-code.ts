import type { Codebase } from '../../extractors/seam/codebase.js';
import type { TestRun } from '../../extractors/seam/test-run.js';
import { SuiteError } from './suite-error.js';

/** Says so if a traced suite passes without the repository's code, as when it tests an installed copy. */
export function findNoOwnCode(traced: TestRun, codebase: Pick<Codebase, 'roleOf'>): SuiteError | undefined {
  const { byTest, incomplete } = traced.calls;
  const isOwn = (file: string): boolean => codebase.roleOf(file) !== 'test';
  // A test whose calls were not all followed may have run anything.
  if (incomplete.size > 0) return undefined;
  for (const locations of byTest.values())
    for (const { file } of locations) if (isOwn(file)) return undefined;
  const cause =
    "The tests ran none of the repository's code: no test calls a function of it outside the test files.";
  return new SuiteError('no-own-code', cause, traced);
}
