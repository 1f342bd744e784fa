import { type Instructions, isPytest } from '../ci/instructions.js';
import { isKnown } from '../ci/job.js';
import { type ShellCommand, within } from '../ci/shell.js';
import { holdsPath, isWithin, type PythonProject } from '../project/project.js';
import { type CommandLine, type Option, parseCommandLine } from './options.js';

/** Those without which the tests may not load or run. The rest often belong to one job of several. */
const NEEDED = /^--(ds|dc|import-mode|asyncio-mode|ignore|ignore-glob|no-?migrations)$/;

/** The options that CI gives pytest, where it starts in the project's folder. */
export function ciOptions(project: PythonProject, { test }: Instructions): Option[] {
  if (!test || !isPytest(test) || test.folder !== project.folder) return [];
  return lineOf(project, test).options.filter(
    ({ name, value = '' }) =>
      isKnown(value) && (NEEDED.test(name) || (name === '-m' && /^not \w+( and not \w+)*$/.test(value))),
  );
}

/** All that CI's pytest commands collect in this project. None if one of them collects everything. */
export function ciPaths(project: PythonProject, { everything }: Instructions): string[] {
  const named = everything
    .filter((command) => isPytest(command) && isWithin(project.folder, command.folder))
    .map((command) => {
      const { positionals } = lineOf(project, command);
      return positionals.length > 0
        ? positionals.map((path) => within(command.folder, path))
        : [command.folder];
    });
  const paths = named
    .flat()
    .filter((path) => isWithin(project.folder, path) && holdsPath(project.tree, path));
  return paths.filter((path) => !paths.some((other) => other !== path && isWithin(other, path)));
}

function lineOf({ tree }: PythonProject, { words, folder }: ShellCommand): CommandLine {
  return parseCommandLine(words.slice(1), (word) => holdsPath(tree, within(folder, word)));
}
