import { isKnown } from '../../../shared/ci/job.js';
import type { ProjectCi } from '../../../shared/ci/project-ci.js';
import { pathFrom, type ShellCommand } from '../../../shared/ci/shell.js';
import { holdsPath, isWithin } from '../../../shared/config/files.js';
import { isPytest } from '../ci/commands.js';
import type { PythonProject } from '../project/project.js';
import { type PytestCommandLine, type PytestOption, parseCommandLine } from './options.js';

/** Those without which the tests may not load or run. The rest often belong to one job of several. */
const NEEDED = /^--(ds|dc|import-mode|asyncio-mode|ignore|ignore-glob|no-?migrations)$/;

/** The options that CI gives pytest, where it starts in the project's folder. */
export function ciOptions(project: PythonProject, { test }: ProjectCi): PytestOption[] {
  if (!test || !isPytest(test) || test.folder !== project.folder) return [];
  return lineOf(project, test).options.filter(
    ({ name, value = '' }) =>
      isKnown(value) && (NEEDED.test(name) || (name === '-m' && /^not \w+( and not \w+)*$/.test(value))),
  );
}

/** All that CI's pytest commands collect in this project. None if one of them collects everything. */
export function ciPaths(project: PythonProject, { everything }: ProjectCi): string[] {
  const named = everything
    .filter((command) => isPytest(command) && isWithin(project.folder, command.folder))
    .flatMap((command) => {
      const paths = lineOf(project, command).positionals.map((path) => pathFrom(command.folder, path));
      return paths.length > 0 ? paths : [command.folder];
    });
  const paths = named.filter((path) => isWithin(project.folder, path) && holdsPath(project.tree, path));
  return paths.filter((path) => !paths.some((other) => other !== path && isWithin(other, path)));
}

function lineOf({ tree }: PythonProject, { words, folder }: ShellCommand): PytestCommandLine {
  return parseCommandLine(words.slice(1), (word) => holdsPath(tree, pathFrom(folder, word)));
}

/** The folders on the test command's `PYTHONPATH`. */
export function pathRoots({ tree }: PythonProject, { test }: ProjectCi): string[] {
  const paths = test?.variables.PYTHONPATH?.split(':').filter((path) => /^[^/]/.test(path)) ?? [];
  return paths.map((path) => pathFrom(test?.folder ?? '.', path)).filter((path) => holdsPath(tree, path));
}
