import type { Tree } from '../../../tree/tree.js';
import type { ProjectFolder } from '../config/files.js';
import type { CiStep, Variables, VersionKeys } from './job.js';
import type { ShellCommand } from './shell.js';
/** What a command comes down to. Most have one of the three. */
export interface CommandExpansion {
  /** It does the work itself, and is recorded like this. */
  command?: ShellCommand;
  /** It runs this other command, as `env` does. */
  inner?: ShellCommand;
  /** It runs this shell script, as `make` does. */
  script?: Pick<CiStep, 'script'> & Partial<CiStep> & { args?: string[] };
}

/** What the reader of CI files must be told about a language. */
export interface CiConventions extends VersionKeys {
  /** Commands to try before `make test`, where CI does not run the tests. */
  testCommands: readonly string[];
  /** Sees through the language's own tools. `usual` is the reading of the command without knowing them. */
  expand(tree: Tree, command: ShellCommand, usual: CommandExpansion): CommandExpansion;
  isTest(command: ShellCommand): boolean;
  /** The command to repeat before the tests, if this one builds files or migrates a database. */
  setupCommand(words: string[], hasServers: boolean): string[] | undefined;
  /** Matches the variables that steer the language's tools, and are not for the tests. */
  toolVariable: RegExp;
  /** An example file also shows settings for production, so this picks the variables that the code needs. */
  requiredVariables(project: ProjectFolder, examples: Variables): Variables;
  /** Matches the files that may say how to reach a database. */
  settingsFile: RegExp;
  /** A global pattern that captures a database's user in such a file, outside a URL. */
  databaseUser: RegExp;
}
