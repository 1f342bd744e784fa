import type { Sandbox } from '../runtime/runtime.js';

/** A sandbox for an agent. Its two programs are in the project's language, the one that is sure to be there. */
export interface Workplace {
  sandbox: Sandbox;
  /** The folder of the sandbox in which the workspace belongs. */
  folder: string;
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
