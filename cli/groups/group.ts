import type { Command } from 'commander';

/** Commands that the help lists together. Each imports its work only when it runs, so that the others start fast. */
export interface Group {
  heading: string;
  commands: readonly ((signal: AbortSignal) => Command)[];
}
