import type { StoredSettings } from '../../../dataset/schema/environment.js';
import type { Tree } from '../../../tree/tree.js';
import type { ServicePlan } from '../services/plan.js';

/** Where a task's image has the grader, and the workspace. */
export const GRADER_FOLDER = '/opt/featcarve';
export const TESTBED = '/testbed';

/** The text for each `{{name}}` in `docker/task.Dockerfile`. */
export interface DockerfileSlots {
  baseImage: string;
  /** A command that adds Debian packages to `/tmp/packages.txt` if the base image lacks the toolchain. */
  addToolchain: string;
  /** The same for `/tmp/tools.txt`, and what compiling a dependency needs. */
  addHeaders: string;
  /** `ARG` lines that lead the install to the user's package index. */
  indexArguments: string;
  /** A command that deletes the packages that came with the toolchain. */
  emptyPackages: string;
  /** The caches that tests leave in the workspace. */
  ignoredByGit: string;
}

/** What a language must provide for a task's image. */
export interface ImageParts {
  /** The task's own, which differ from the repository's at level 2. */
  settings: StoredSettings;
  plan: ServicePlan;
  slots: DockerfileSlots;
  /** Debian packages: those that stay in the image, and those that only its install needs. */
  packages: { kept: string[]; tools: string[] };
  /** The folders `system`, for `emptyPackages`; `install`, with an `install.sh`; and `grader`. */
  files: Tree;
  gradeCommand: string;
  /** Starts the program in `grader` that carries out a `ServicePlan`. An empty plan needs none. */
  controlCommand?: string;
  /** Whether the tests need the workspace to be a git repository. */
  needsGit: boolean;
  /** Those under which tests run, without any of `pass_env`, whose values are never stored. */
  variables(workspace: string): Record<string, string>;
}
