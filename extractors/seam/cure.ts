import { FeatcarveError } from '../../base/errors.js';
import type { Overrides } from '../../dataset/schema/environment.js';

/** What to do about a failure. */
export interface Cure {
  /** One or two sentences. */
  advice: string;
  /** What to add to the repository's entry in `repos.yaml`, where that can help. */
  overrides?: Overrides;
}

/** Why a suite, or a part of it, gives no stable tests. */
export type SuiteProblem =
  | { kind: 'error'; text: string }
  | { kind: 'hanging'; files: readonly string[] }
  | { kind: 'too-flaky' }
  | { kind: 'no-own-code' };

/** A project could not be set up. The pipeline saves the log, and shows the cure as an entry to try. */
export class ProjectError extends FeatcarveError {
  constructor(
    readonly problem: string,
    readonly cure: Cure,
    readonly log = '',
  ) {
    super(`${problem}\n${cure.advice}`);
  }
}
