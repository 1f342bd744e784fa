import type { TestId } from '../../dataset/schema/test-id.js';
import type { Edits, Tree, TreeFile } from '../../tree/tree.js';
import type { TimeLimits } from './test-run.js';

export type MutationKind = 'comparison' | 'operator' | 'constant' | 'condition' | 'return' | 'statement';

/** A simple statement, or the header of a compound one. It has run if any of its lines has. */
export interface CodeStep {
  lines: [first: number, last: number];
  /** False for code that runs when its file is loaded. */
  inFunction: boolean;
}

/** A small change to a file, which a good test would notice. */
export interface Mutation {
  kind: MutationKind;
  line: number;
  step: CodeStep;
  /** The changed file. */
  apply(): TreeFile;
}

/** In source order. */
export interface MutableCode {
  steps: CodeStep[];
  mutations: Mutation[];
}

/** A mutant, as changes to the solved tree. */
export interface MutatedTree {
  edits: Edits;
  /** The tests that are known to run the changed code. With none, it is only compiled. */
  reaching: readonly TestId[];
}

export interface MutationRequest {
  mutants: readonly MutatedTree[];
  /** The tests that may catch a mutant. They pass on the unchanged tree. */
  tests: readonly TestId[];
  limits: TimeLimits;
  /** A test that computes for longer has hung. Unlike time on the clock, this does not grow on a busy machine. */
  processorSeconds: number;
}

export interface MutationResult {
  /** `invalid` does not compile. `unknown`: the tests did not pass on the unchanged tree either. */
  status: 'passed' | 'failed' | 'hung' | 'invalid' | 'unknown';
  seconds: number;
}

export interface MutationRun {
  /** One for each mutant, in their order. */
  results: MutationResult[];
  /** What the runner printed, if a result is unknown. */
  log: string;
}

/** What a language must provide to measure the strength of tests. */
export interface Mutator {
  read(file: TreeFile, path: string): MutableCode;
  /** Tests each mutant apart from the others, up to its first failure. */
  run(tree: Tree, request: MutationRequest): Promise<MutationRun>;
}
