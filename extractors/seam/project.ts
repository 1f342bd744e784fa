import type { LanguageName } from '../../dataset/schema/environment.js';
import type { TestId } from '../../dataset/schema/test-id.js';
import type { Command, CommandResult, HostAccess } from '../../runtime/runtime.js';
import type { Tree } from '../../tree/tree.js';
import type { AgentSandbox } from './agent-sandbox.js';
import type { Codebase } from './codebase.js';
import type { Cure, SuiteProblem } from './cure.js';
import type { Grader } from './grading.js';
import type { Mutator } from './mutation.js';
import type { Observed, ObserveRequest } from './observation.js';
import type { FileNotes } from './study.js';
import type { TestRunner } from './test-run.js';

/** What a run of the suite showed, which tells test files from source files. */
export interface TracedSuite {
  tests: readonly TestId[];
  ranFiles: ReadonlySet<string>;
}

/** A project whose dependencies are installed. */
export interface Project {
  /** A fingerprint of all that its results depend on, apart from their arguments. */
  identity: string;
  language: LanguageName;
  tests: TestRunner;
  /** Its runner gives each test file a process or a realm of its own, so no test sees the state of another file's. */
  isolatesTestFiles?: boolean;
  grader: Grader;
  readCodebase(tree: Tree, suite: TracedSuite): Promise<Codebase>;
  /** Checks a whole tree after a cut that edited `changed`. Gives each file that no longer compiles, with the reason. */
  findInvalid(tree: Tree, changed: readonly string[]): Promise<Map<string, string>>;
  /** Reads from source files what a statement may say of them. */
  study(files: Tree): Promise<Map<string, FileNotes>>;
  /** Where the installed packages hold these function bodies, by the bodies' names. */
  findInstalledCopies(bodies: ReadonlyMap<string, readonly string[]>): Promise<Map<string, string>>;
  /** What to tell the user about a suite that does not work, where the language knows a cure. */
  cure(problem: SuiteProblem): Cure | undefined;
  /** A sentence on what a solution may import. */
  environment: string;
  /** Runs a command on a copy of a workspace, in a sandbox of its own. */
  exec(workspace: Tree, command: Omit<Command, 'cwd' | 'env'>): Promise<CommandResult>;
  /** Lends an agent a sandbox of its own. */
  withAgentSandbox<T>(hostAccess: HostAccess, work: (sandbox: AgentSandbox) => Promise<T>): Promise<T>;

  // A language may lack these three. Its tasks are then made without them.

  /** Watches the feature from outside while its tests run, and tries it on other inputs. Statements are written from this. */
  observe?(tree: Tree, request: ObserveRequest): Promise<Observed>;
  /** Measures the strength of tests. */
  mutator?: Mutator;
  /** For level 2: the same environment, for workspaces that hold nothing of the repository. */
  standalone?(): Project;
}
