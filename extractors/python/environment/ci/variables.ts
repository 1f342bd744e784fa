import { posix } from 'node:path';
import { holdsPath, type PythonProject } from '../project/project.js';
import { requiredVariables } from './env-files.js';
import type { Instructions } from './instructions.js';
import { CHECKOUT, isKnown, type Variables } from './job.js';
import { within } from './shell.js';

/** These steer the CI machine, the installer or pytest's output, which featcarve sets up itself. */
const NOT_FOR_TESTS =
  /^(PATH|HOME|USER|SHELL|TMPDIR|TERM|LANG|LC_.*|LD_(PRELOAD|LIBRARY_PATH|AUDIT)|(BASH_)?ENV|COLUMNS|LINES|CI|.*COLORS?(_FORCE)?|(PYTHON|PYTEST_|PIP_|UV_|POETRY_|PDM_|HATCH_|TOX|COVERAGE|CODECOV|COVERALLS|GITHUB_|GH_|GIT_|DOCKER_|COMPOSE_|CARGO_|RUST|NODE_|FEATCARVE_|XDG_|VIRTUAL_ENV).*|.*_PROXY|.*SNAPSHOT.*|.*PYTHON(_VERSION)?)$/i;

/** What the tests' command is given, and what the code cannot do without. `hosts` are servers that run here. */
export function testVariables(
  project: PythonProject,
  { test }: Instructions,
  hosts: readonly string[],
): Variables {
  const checkout = posix.relative(project.folder, '.') || '.';
  const given = Object.entries(test?.variables ?? {}).filter(([, value]) => isKnown(value));
  return Object.fromEntries(
    [...Object.entries(requiredVariables(project)), ...given]
      .filter(([name, value]) => /^[A-Za-z_]\w*$/.test(name) && !NOT_FOR_TESTS.test(name) && isKnown(value))
      .filter(([, value]) => !/\0|\{(env|tox)/.test(value))
      .map(([name, value]) => [name, onLoopback(name, value.replaceAll(CHECKOUT, checkout), hosts)]),
  );
}

/** The folders on the command's `PYTHONPATH`. */
export function pathRoots({ tree }: PythonProject, { test }: Instructions): string[] {
  const paths = test?.variables.PYTHONPATH?.split(':').filter((path) => /^[^/]/.test(path)) ?? [];
  return paths.map((path) => within(test?.folder ?? '.', path)).filter((path) => holdsPath(tree, path));
}

function onLoopback(name: string, value: string, hosts: readonly string[]): string {
  if (/HOST(NAME)?$|SERVER$/i.test(name) && hosts.includes(value)) return '127.0.0.1';
  return value.replace(/(?<=:\/\/(?:[^/@\s]*@)?)[\w.-]+(?=(:\d+)?(\/|$))/, (host) =>
    hosts.includes(host) ? '127.0.0.1' : host,
  );
}
