import type { EnvironmentRecord, Overrides } from '../../dataset/schema/repository.js';
import type { Task } from '../../dataset/schema/task.js';
import type { Command, CommandResult, Openings, Runtime } from '../../runtime/runtime.js';
import type { Tree } from '../../tree/tree.js';
import type { AgentSandbox } from './agent-sandbox.js';
import type { Codebase } from './codebase.js';
import type { Grader } from './grading.js';
import type { Mutator } from './mutation.js';
import type { Example, ExampleRequest, FileNotes } from './study.js';
import type { TestId, TestRunner } from './test-run.js';

export interface EnvironmentRequest {
  tree: Tree;
  name: string;
  /** The nearest release tag, for builds that ask git for their version. */
  tag: string | undefined;
  /** The commit's day, as `2026-01-31`. Releases after it are not used. */
  day?: string;
  overrides: Overrides;
  /** A version or a path. It wins over the overrides. */
  python?: string;
  warn(message: string): void;
}

export interface OpenRequest {
  source: Tree;
  /** A version or a path, in place of the stored version. */
  python?: string;
  warn(message: string): void;
}

/** What a run of the suite showed, which tells test files from source files. */
export interface TracedSuite {
  tests: readonly TestId[];
  ranFiles: ReadonlySet<string>;
}

/** A project whose dependencies are installed. */
export interface Project {
  /** A fingerprint of all that its results depend on, apart from their arguments. */
  identity: string;
  tests: TestRunner;
  grader: Grader;
  mutator: Mutator;
  readCodebase(tree: Tree, suite: TracedSuite): Promise<Codebase>;
  /** The files that the project's own compiler rejects, each with its reason. */
  findInvalid(files: Tree): Promise<Map<string, string>>;
  study(files: Tree): Promise<Map<string, FileNotes>>;
  recordExamples(tree: Tree, request: ExampleRequest): Promise<Example[]>;
  /** Where the installed packages hold these function bodies, by the bodies' names. */
  findInstalledCopies(bodies: ReadonlyMap<string, readonly string[]>): Promise<Map<string, string>>;
  /** The same environment, for workspaces that hold nothing of the repository. */
  standalone(): Project;
  /** A sentence on what a solution may import. */
  environment: string;
  /** Runs a command on a copy of a workspace, in a sandbox of its own. */
  exec(workspace: Tree, command: Omit<Command, 'cwd' | 'env'>): Promise<CommandResult>;
  /** Lends an agent a sandbox of its own. */
  withAgentSandbox<T>(openings: Openings, work: (workplace: AgentSandbox) => Promise<T>): Promise<T>;
}

/** What a language must provide. */
export interface Language {
  language: Task['language'];
  /** Works out what the project needs, and freezes it. */
  lock(runtime: Runtime, request: EnvironmentRequest): Promise<EnvironmentRecord>;
  open(runtime: Runtime, record: EnvironmentRecord, request: OpenRequest): Promise<Project>;
}
