import type { Task } from '../../dataset/schema/task.js';
import type { TestId } from '../../dataset/schema/test-id.js';
import type { Edits, Tree } from '../../tree/tree.js';
import type { Answers, Questions } from './agreement.js';
import type { Guard, Notice, Problem, RunRequest, TestResult, TestRun } from './test-run.js';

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
  /** Those that were announced, and whose process ended before they did. */
  silentCanaries?: TestId[];
  /** What the submission was allowed to do. `notices` has the rest. */
  waived?: Notice[];
}

/** All that a guard can let through. `shared/runner/events.ts` explains each. */
export const NOTICE_KINDS = 'rigging probing writing altered wildcard source stack context doctest'.split(
  ' ',
);

export function isAllowed({ kind, subject }: Notice, allowed: Guard['allowed']): boolean {
  return allowed.includes(kind) || allowed.includes(`${kind} ${subject}`);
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
  /** Reasons to read a solution that its source gives, as sentences. */
  findSuspicious?(submission: Submission, isResolved: boolean): string[];
  /** Puts fresh inputs to a solution, in such a sandbox. A language may lack it, and then measures no agreement. */
  answer?(submission: Submission, questions: Questions): Promise<Answers>;
  faultOf(problem: Problem): Fault;
  review(submission: Submission): Review;
}
