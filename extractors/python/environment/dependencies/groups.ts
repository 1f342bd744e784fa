import { entriesAt, listAt, stringAt, stringsAt } from '../../../shared/config/values.js';
import { linesOf } from '../project/ini.js';
import { hatchEnvironments, type PythonProject } from '../project/project.js';
import { readTox } from '../project/tox.js';
import { pipfileGroups, poetryGroups } from './poetry.js';
import {
  type DependencyEntry,
  type DependencyGroup,
  extraEntry,
  type GroupSource,
  groupEntry,
} from './requirement.js';
import { parseRequirements, requirementsFileGroups } from './requirements-file.js';

const EXTRA_CLAUSE = /\bextra\s*==\s*["']([^"']+)["']/g;

/** Every list of requirements that a project has. `metadata` is its built METADATA file, if it builds. */
export function declaredGroups(
  project: PythonProject,
  metadata: string | undefined,
  minor: string,
): DependencyGroup[] {
  const others = [
    ...dependencyGroups(project),
    ...poetryGroups(project),
    ...toolGroups(project),
    ...requirementsFileGroups(project),
    toxGroup(project, minor),
    setuptoolsGroup(project),
    ...pipfileGroups(project),
  ];
  return metadata === undefined
    ? [...staticGroups(project), ...others]
    : [...metadataGroups(metadata), ...others.filter(({ source }) => source !== 'runtime')];
}

function metadataGroups(metadata: string): DependencyGroup[] {
  return [...metadata.matchAll(/^Requires-Dist:\s*(.+)$/gm)].flatMap(([, line = '']): DependencyGroup[] => {
    const extras = [...line.matchAll(EXTRA_CLAUSE)].map(([, name = '']) => name);
    // Outside its own distribution `extra` means nothing, so a clause that always holds takes its place.
    const text = line
      .replace(EXTRA_CLAUSE, 'python_version >= "3"')
      .replace(/\s*;\s*python_version >= "3"$/, '');
    const entries: DependencyEntry[] = [{ kind: 'package', text }];
    if (extras.length === 0) return [{ source: 'runtime', name: '', entries }];
    return extras.map((name) => ({ source: 'extra', name, entries }));
  });
}

function staticGroups(project: PythonProject): DependencyGroup[] {
  const { pyproject, setupCfg } = project;
  return [
    group(project, 'runtime', '', stringsAt(pyproject, 'project', 'dependencies')),
    group(project, 'runtime', '', linesOf(setupCfg.get('options')?.get('install_requires'))),
    ...entriesAt(pyproject, 'project', 'optional-dependencies').map(([name, list]) =>
      group(project, 'extra', name, stringsAt(list)),
    ),
  ];
}

export function dependencyGroups(project: PythonProject): DependencyGroup[] {
  return entriesAt(project.pyproject, 'dependency-groups').map(([name, list]) => ({
    source: 'group',
    name,
    entries: listAt(list).flatMap((item) => {
      const included = stringAt(item, 'include-group');
      return included ? groupEntry('group', included) : parseRequirements(project, stringsAt(item));
    }),
  }));
}

function toolGroups(project: PythonProject): DependencyGroup[] {
  const { tool } = project.pyproject;
  const hatch = hatchEnvironments(project);
  return [
    ...hatch.map(([name, environment]) => hatchGroup(project, name, environment)),
    // Hatch itself puts this into its test environment, and tests rely on it.
    group(project, 'hatch', 'test', hatch.some(([name]) => name === 'hatch-test') ? ['pytest-mock'] : []),
    ...entriesAt(tool, 'pdm', 'dev-dependencies').map(([name, list]) =>
      group(project, 'pdm', name, stringsAt(list)),
    ),
    group(project, 'uv', 'dev', stringsAt(tool, 'uv', 'dev-dependencies')),
  ];
}

function hatchGroup(project: PythonProject, name: string, environment: unknown): DependencyGroup {
  const setting = (key: string): string[] => stringsAt(environment, key);
  const entries = [
    ...parseRequirements(project, [...setting('dependencies'), ...setting('extra-dependencies')]),
    ...setting('features').map(extraEntry),
    ...setting('dependency-groups').map((included) => groupEntry('group', included)),
  ];
  return { source: 'hatch', name: name === 'hatch-test' ? 'test' : name, entries };
}

/** What tox installs in its usual environment. `minor` is such as `3.12`. */
function toxGroup(project: PythonProject, minor: string): DependencyGroup {
  const setting = readTox(project.tree, project.folder, minor);
  const names = (key: string): string[] => setting(key).flatMap((line) => line.split(/[\s,]+/));
  const entries = [
    ...parseRequirements(project, setting('deps')).filter(
      (entry) => !('text' in entry && entry.text.includes('{')),
    ),
    ...names('extras').map(extraEntry),
    ...names('dependency_groups').map((name) => groupEntry('group', name)),
  ];
  return { source: 'tox', name: 'test', entries };
}

/** `tests_require` never reaches the metadata. In `setup.py` only a literal list can be read. */
function setuptoolsGroup(project: PythonProject): DependencyGroup {
  const [, list = ''] =
    /\btests_require\s*=\s*\[((?:\s*(?:"[^"\n]*"|'[^'\n]*')\s*,?)*)\s*\]/.exec(project.setupPy ?? '') ?? [];
  const inCfg = linesOf(project.setupCfg.get('options')?.get('tests_require'));
  return group(project, 'setup', 'test', [...stringLiterals(list), ...inCfg]);
}

function group(project: PythonProject, source: GroupSource, name: string, lines: string[]): DependencyGroup {
  return { source, name, entries: parseRequirements(project, lines) };
}

/** The texts of the plain strings in some Python source. */
export function stringLiterals(source: string): string[] {
  return [...source.matchAll(/"[^"]*"|'[^']*'/g)].map(([literal]) => literal.slice(1, -1));
}
