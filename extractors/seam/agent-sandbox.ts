import type { Sandbox } from '../../runtime/runtime.js';
import type { Edits, Tree } from '../../tree/tree.js';

/** What a project's set-up wrote in a workspace. */
export interface Preparation {
  /** New files and folders, without what those folders hold. */
  made: readonly string[];
  changed: Edits;
}

/** A sandbox for an agent. Its two programs are in the project's language, the one that is sure to be there. */
export interface AgentSandbox {
  sandbox: Sandbox;
  /** The folder of the sandbox in which the workspace belongs. */
  folder: string;
  /** Writes the workspace there, and sets it up. Commands that start in it find the project's servers running. */
  layOut(files: Tree): Promise<Preparation>;
  /** Under these, commands use the workspace's code. None is a secret. */
  variables: Record<string, string>;
  /**
   * Takes a marker and a command. It listens on loopback, and runs the command with its address in place of
   * the marker in every argument and variable. Connections travel over its stdin and stdout, in frames of a
   * kind (1 byte: open, data, close), a connection's number (4 bytes), a length (2 bytes) and the data.
   */
  relay: readonly string[];
  /** Takes a URL and words. It posts the words, and prints the answer. */
  post: readonly string[];
}
