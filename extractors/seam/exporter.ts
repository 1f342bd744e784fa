import type { TaskTrees } from '../../dataset/files/task-trees.js';
import type { EnvironmentRecord, StoredSettings } from '../../dataset/schema/environment.js';
import type { RepositoryFiles } from '../../dataset/schema/repository.js';
import type { Task } from '../../dataset/schema/task.js';
import type { Tree } from '../../tree/tree.js';
import type { TimeLimits } from './test-run.js';

export interface ImageRequest<Settings extends StoredSettings = StoredSettings> {
  task: Task;
  trees: TaskTrees;
  repository: RepositoryFiles<Settings>;
  /** What the agent gets: the workspace with the generated files. */
  testbed: Tree;
  /** The same, as the two archives that the Dockerfile unpacks. */
  archives: Tree;
  /** The project without the solution and the hidden tests. An install must read this, and never the source. */
  readonly installSource: Tree;
  limits: TimeLimits;
  /** Defaults to the language's official image. */
  baseImage: string | undefined;
  /** Such as `linux/arm64`. Defaults to that of the engine that builds. */
  platform?: string;
  /** Dockerfile instructions that a harness needs besides. */
  extension: string;
}

/** A task as other harnesses run it: an image with a grader in it, and what that grader is given. */
export interface TaskImage {
  /** The Dockerfile, with all that it copies. It holds no solution and no hidden test. */
  context: Tree;
  /** The hidden tests and how to run them, as JSON. */
  gradingSpec: object;
  /**
   * Takes the path of the grading spec. It prints `PASSED id` or `FAILED id` for each test, and a line such as
   * `=== reward 0.75 ===`. It exits with 0 if all pass, and with 2 if the machine failed.
   */
  gradeCommand: string;
  /** The names of the workspace's folders that hold installed packages. The grader has its own. */
  packageFolders?: readonly string[];
  /** The longest that the project's set-up commands may take. */
  setupSeconds: number;
  /** The file of an agent's container that tells the grader what those commands wrote. */
  setupRecord?: string;
  /** For the end of the statement: how to start the project's servers, if it has any. */
  note: string;
}

/** What every export format needs of a language. */
export interface Exporter<Settings extends StoredSettings = StoredSettings> {
  describeImage(request: ImageRequest<Settings>): Promise<TaskImage>;
  /** Whether building the image runs commands on the whole `installSource`. */
  installNeedsSource(environment: EnvironmentRecord<Settings>): boolean;
}
