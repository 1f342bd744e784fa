import type { Task } from '../../dataset/schema/task.js';
import type { TestId } from '../../dataset/schema/test-id.js';
import type { Edits, Tree } from '../../tree/tree.js';
import type { Guard, Problem, RunRequest, TestResult, TestRun } from './test-run.js';

/** An attempt at a task, beside the trees that it is judged against. */
export interface Submission {
  task: Task;
  /** The workspace with the hidden tests. */
  before: Tree;
  /** The same with the reference solution. */
  solved: Tree;
  edits: Edits;
  /** What the guard lets through, because the reference solution needs it. */
  allowed?: Guard['allowed'];
}

export interface GuardedRun extends TestRun {
  /** Tests of our own that ran among the others, and that cannot pass unless the runner is rigged. */
  canaries: Map<TestId, TestResult>;
}

/** What an exception says about the code that caused it. */
export type Fault = 'unresolved-name' | 'wrong-signature' | 'wrong-result' | 'crash';

/** What a solution adds to the workspace's source, less what it takes away. */
export type CodeGrowth = {
  files: number;
  code_lines: number;
  /** Cyclomatic: one for each function and each decision. */
  complexity: number;
};

/** What can be told from a solution's source, without running it. */
export interface Review {
  interface: {
    missing: { file: string; name: string }[];
    different: { file: string; name: string; expected: string; found: string }[];
  };
  /** Null where a source file cannot be parsed. */
  size: { prediction: CodeGrowth | null; reference: CodeGrowth | null };
}

/** What a language must provide to grade untrusted code. */
export interface Grader {
  /** The edited paths that would change how tests are found, started or reported. */
  findSteering(submission: Submission): Promise<string[]>;
  /** Runs tests in a sandbox that shares nothing with any other. */
  run(submission: Submission, request: RunRequest): Promise<GuardedRun>;
  faultOf(problem: Problem): Fault;
  review(submission: Submission): Review;
}
