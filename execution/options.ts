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

export interface ExtractOptions extends RunOptions {
  repos: readonly (string | RepositoryRequest)[];
  /** The dataset's folder. Defaults to `output`. */
  out?: string;
  /** Globs for the test files that features are drawn from. */
  tests?: readonly string[];
  /** 1: add a feature to the repository. 2: write it from scratch. Defaults to both. */
  levels?: readonly (1 | 2)[];
  minLines?: number;
  minTests?: number;
  /** For each repository. Level 1 is filled first. */
  maxTasks?: number;
  maxP2p?: number;
  /** Mutants for each task, to measure the strength of its tests. 0 skips that. */
  mutants?: number;
  /** Breaks ties between equally good candidates, and draws the mutants. */
  seed?: number;
  /** `PATH` or `PATH::NAME`: carve this module or definition and nothing else. */
  feature?: string;
  /** List the candidates; verify and write nothing. */
  dryRun?: boolean;
  /** Move a repository that has no `ref` from its stored commit to the newest. */
  update?: boolean;
  /** Delete the stored tasks of these repositories that this run did not produce. */
  prune?: boolean;
  /** Use nothing that earlier runs found, except clones and environments. */
  force?: boolean;
  /** Seconds that one repository may take, not counting the wait for its turn. */
  repoTimeout?: number;
  /** `K/N`: do only the Kth of N parts of `repos`. */
  shard?: string;
  /** The URL of a Redis server, through which workers get the repositories. They must share `out`. */
  queue?: string;
  /** A model that says what test files are about, and writes the statements. */
  model?: string;
  /** Its OpenAI-compatible server. Defaults to `OPENAI_BASE_URL`, then to OpenAI's own. */
  modelUrl?: string;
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
