import type { StoredSettings } from '../../../dataset/schema/environment.js';
import type { Command } from '../../../runtime/runtime.js';
import type { Tree } from '../../../tree/tree.js';
import type { Problem, RunRequest, TestRun } from '../../seam/test-run.js';

/** A request, as one of the processes that carry it out gets it. */
export interface ProcessRequest extends RunRequest {
  /** What the processes before it found. */
  earlier?: TestRun['results'];
  /** Asks for counts, as `counts.ts` reads them. */
  progressMark?: string;
  /** What the code answers is kept, so it must be the same on every machine. */
  isShown?: boolean;
}

/** Absolute paths, as the sandbox's commands see them. */
export interface RunPaths {
  root: string;
  workspace: string;
  /** The folder for the files of `events.ts`. It does not exist yet. */
  output: string;
}

export interface TestCommand extends Pick<Command, 'argv' | 'env'> {
  /** From the workspace's root. */
  cwd: string;
  /** Written to the sandbox's root first. */
  files: Tree;
}

/**
 * What a language must provide to run tests: a command for one process, which reports as `events.ts` says. When a
 * test outlasts its limit, the process writes what it knows to the file `hang` and exits. The rest is shared.
 */
export interface TestLauncher {
  settings: StoredSettings;
  /** The code may be anyone's, so its sandbox shares no cache with others. */
  isUntrusted: boolean;
  isLoadBound?: TestRun['isLoadBound'];
  /** What the sandbox's root starts with: the workspace, and the program that reports. */
  files(tree: Tree): Promise<Tree>;
  command(request: ProcessRequest, paths: RunPaths, tree: Tree): TestCommand;
  /** The limit that ran out, from the text of `hang`. */
  secondsOfHang(report: string): number;

  // These only improve messages.

  /** Takes the toolchain's own paths out of output. */
  scrub?(text: string): string;
  /** The name that an error message says was not found. */
  missingName?(message: string): string | undefined;
  /** The error in the output of a process that could not start its tests. */
  findError?(output: string): Problem | undefined;
  /** How many test functions a folder, file or group holds that could not be loaded. */
  countUnloaded?(scope: string, tree: Tree): number;
}
