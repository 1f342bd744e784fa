import type { Probe } from '../../instrument/globals.js';
import type { Suite } from '../../settings/schema.js';

/** What the supervisor and the runner's processes both know. Paths of files start at the workspace's root. */
interface Selection {
  /** Absolute. */
  workspace: string;
  /** The absolute folder of the probe's programs. */
  programs: string;
  /** An absolute folder in which the runner may keep what it has compiled. */
  cache: string;
  /** The same for Vitest, whose code also depends on which files there are. A guarded run has none. */
  moduleCache?: string;
  suite: Suite;
  only: readonly string[] | null;
  /** Tests that are not run. */
  skip: readonly string[];
  /** Files that are not loaded. */
  leaveOut: readonly string[];
  /** Test functions and files whose tests keep hanging, with the reason. */
  givenUp: Readonly<Record<string, string>>;
  /** How the names of canaries start. They always run. */
  canary: string | null;
  /** Its TypeScript cannot be compiled one file at a time. */
  needsTypes: boolean;
  /** Its files may share one worker, since no verdict depends on the run and no file has mocks. */
  sharesWorker?: boolean;
  /** In an observed run, the absolute path of the file for what is seen. */
  observations?: string;
}

/** The supervisor's orders. It erases them before any of the project's code runs. */
export interface Job extends Selection {
  /** The absolute folder for the files of `shared/runner/events.ts`. */
  output: string;
  build: readonly string[];
  /** Under which the cache may keep what each step makes. A guarded run has none. */
  buildKeys?: readonly string[];
  /** For `node:test`: regular expressions for the paths of test files, from the suite's folder. */
  patterns: readonly string[];
  limits: { loadSeconds: number; testSeconds: number; slow: Readonly<Record<string, number>> };
  stopAfterFailures: number | null;
  stopAtHang: boolean;
  probes: readonly Probe[];
  progressMark: string | null;
  /** For untrusted code: the key of the results, and the files that must not change. */
  guard: { key: string; protected: readonly string[] } | null;
}

/** What a runner's process is told, through a pipe that it closes before it loads anything. */
export interface Assignment extends Selection {
  /** Signs its messages. */
  key: string;
  /** The absolute folder of the files in `CHANNELS`. */
  scratch: string;
  probeCount: number;
}

/** In the sandbox's root. */
export const JOB_FILE = 'job.json';

/** A cut leaves type errors behind, and a solution is judged by what it does. */
export const RUNNER_VARIABLES = { TS_NODE_TRANSPILE_ONLY: 'true' };

export const ASSIGNMENT_DESCRIPTOR = 3;

/** The files through which processes report to the supervisor. */
export const CHANNELS = { messages: 'messages', hits: 'hits' } as const;

/** The variables that a traced test hands to the processes that it starts. */
export const CHILD_VARIABLES = { hits: 'FEATCARVE_HITS', owner: 'FEATCARVE_OWNER' } as const;
