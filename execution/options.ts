import type { CandidateRecord } from '../dataset/schema/repository.js';
import type { Task } from '../dataset/schema/task.js';
import type { KnownOverrides } from '../extractors/registry.js';
import type { LanguageOptions } from '../extractors/seam/language.js';
import type { RuntimeOptions } from '../runtime/runtime.js';
import type { Tokens } from './model/tokens.js';

export interface RepositoryRequest extends KnownOverrides {
  /** A git URL, `owner/name` or a local folder. */
  repo: string;
  ref?: string;
}

export type Stage =
  | 'source'
  | 'environment'
  | 'trace'
  | 'graph'
  | 'select'
  | 'verify'
  | 'scratch'
  | 'variants'
  | 'store'
  | 'write'
  | 'grade';

/** `repo` is safe to print. */
export type Progress =
  | { type: 'stage'; repo: string; stage: Stage }
  /**
   * The stage `trace` counts tests, anew in each `run` of the suite. The first is the traced one. The stages that
   * count candidates say how many `tests` their gates have run.
   */
  | { type: 'count'; repo: string; stage: Stage; done: number; total: number; run?: number; tests?: number }
  /** What a stage found, in a line. */
  | { type: 'note'; repo: string; message: string }
  | { type: 'warning'; repo: string; message: string };

/** For every job that runs repository code. */
export interface RunOptions extends RuntimeOptions, LanguageOptions {
  /** Test runs at a time. Defaults to the number of cores. */
  jobs?: number;
  /** Seconds that one test run may take. By default it is derived from the untouched suite. */
  timeout?: number;
  onProgress?: (progress: Progress) => void;
}

export type RepositoryResult =
  | {
      status: 'done';
      repo: string;
      commit: string;
      tasks: Task[];
      candidates: CandidateRecord[];
      tests: { stable: number; leftOut: number };
      seconds: number;
      /** The dataset already held this result, so nothing was done. */
      unchanged?: true;
      /** What the `model` used. */
      tokens?: Tokens;
    }
  | { status: 'failed'; repo: string; error: string };

export interface ExtractResult {
  dataset: string;
  repositories: RepositoryResult[];
}

export interface TraceResult {
  tests: Record<string, { outcome: string; functions: string[]; incomplete?: true }>;
  seconds: number;
}

export interface VerifyResult {
  tasks: { id: string; status: 'passed' | 'failed' | 'error'; gates: Task['gates']; error?: string }[];
}
