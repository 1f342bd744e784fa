import type { TreeFile } from '../../../../tree/tree.js';
import type { Addition } from '../../instrument/insertions.js';
import type { Job } from './job.js';

/** Stands for the name of the canaries, which each grading draws anew. */
export const CANARY_PLACEHOLDER = 'featcarve_canary_name';

/** The fields of a grading spec that only this language's grader reads. */
export interface GraderFields {
  job: Job;
  /** Node's program and its arguments, which start the supervisor on `job.json` in the root. */
  launch: string[];
  /** What the test files get before they run, since an image has no parser. */
  additions: Record<string, Addition[]>;
  runs_scripts: boolean;
  /** The tests write files, perhaps their own data. So of the protected files, only those with tests are watched. */
  writes_files: boolean;
}

/** With those of `shared/image/grading-spec.ts`. */
export interface GradingSpec extends GraderFields {
  tests: Record<string, string[]>;
  hidden: Record<string, { mode: TreeFile['mode']; text?: string; base64?: string }>;
  protected: string[];
  /** The paths that the reference solution changes. */
  reference: string[];
  env: Record<string, string>;
  pass_env: string[];
  /** The folder that the paths in all fields start with. */
  root: string;
  seconds: number;
}
