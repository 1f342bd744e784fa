import { posix } from 'node:path';
import type { ProjectFolder } from '../config/files.js';
import type { CiConventions } from './conventions.js';
import { exampleVariables } from './env-files.js';
import { CHECKOUT, isKnown, type Variables } from './job.js';
import type { ProjectCi } from './project-ci.js';

/** These steer the CI machine or its tools, which featcarve sets up itself. */
const NOT_FOR_TESTS =
  /^(PATH|HOME|USER|SHELL|TMPDIR|TERM|LANG|LC_.*|LD_(PRELOAD|LIBRARY_PATH|AUDIT)|(BASH_)?ENV|COLUMNS|LINES|CI|.*COLORS?(_FORCE)?|(COVERAGE|CODECOV|COVERALLS|GITHUB_|GH_|GIT_|DOCKER_|COMPOSE_|CARGO_|RUST|NODE_|FEATCARVE_|XDG_).*|.*_PROXY|.*SNAPSHOT.*)$/i;
/** A NUL, or a task runner's placeholder that was not filled in. */
const UNUSABLE = /\0|\{(env|tox)/;

/** The variables that CI gives the tests, and those that the code needs. Each of `hosts` becomes 127.0.0.1. */
export function testVariables(
  project: ProjectFolder,
  { test }: ProjectCi,
  hosts: readonly string[],
  conventions: CiConventions,
): Variables {
  const checkout = posix.relative(project.folder, '.') || '.';
  const given = Object.entries(test?.variables ?? {}).filter(([, value]) => isKnown(value));
  return Object.fromEntries(
    [...Object.entries(conventions.requiredVariables(project, exampleVariables(project))), ...given]
      .filter(([name]) => !NOT_FOR_TESTS.test(name) && !conventions.toolVariable.test(name))
      .filter(([name, value]) => /^[A-Za-z_]\w*$/.test(name) && isKnown(value) && !UNUSABLE.test(value))
      .map(([name, value]) => [name, onLoopback(name, value.replaceAll(CHECKOUT, checkout), hosts)]),
  );
}

function onLoopback(name: string, value: string, hosts: readonly string[]): string {
  if (/HOST(NAME)?$|SERVER$/i.test(name) && hosts.includes(value)) return '127.0.0.1';
  return value.replace(/(?<=:\/\/(?:[^/@\s]*@)?)[\w.-]+(?=(:\d+)?(\/|$))/, (host) =>
    hosts.includes(host) ? '127.0.0.1' : host,
  );
}
