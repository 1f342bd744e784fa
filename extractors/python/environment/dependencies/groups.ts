import { entriesAt, listAt, stringAt, stringsAt } from '../../../shared/config/values.js';
import { linesOf } from '../project/ini.js';
import { hatchEnvironments, type PythonProject } from '../project/project.js';
import { pipfileGroups, poetryGroups } from './poetry.js';
import { type DependencyEntry, type DependencyGroup, extraEntry, type GroupSource } from './requirement.js';
import { parseRequirements, requirementsFileGroups } from './requirements-file.js';
import { toxGroup } from './tox.js';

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
    entries: listAt(list).flatMap((item): DependencyEntry[] => {
      const included = stringAt(item, 'include-group');
      if (included) return [{ kind: 'group', source: 'group', name: included }];
      return parseRequirements(project, stringsAt(item));
    }),
  }));
}

function toolGroups(project: PythonProject): DependencyGroup[] {
  const { tool } = project.pyproject;
  const hatch = hatchEnvironments(project).map(
    ([name, env]): DependencyGroup => ({
      source: 'hatch',
      name: name === 'hatch-test' ? 'test' : name,
      entries: [
        ...parseRequirements(project, [
          ...stringsAt(env, 'dependencies'),
          ...stringsAt(env, 'extra-dependencies'),
        ]),
        ...stringsAt(env, 'features').map(extraEntry),
        ...stringsAt(env, 'dependency-groups').map(
          (name): DependencyEntry => ({ kind: 'group', source: 'group', name }),
        ),
      ],
    }),
  );
  // What Hatch itself puts into its test environment, and tests rely on.
  const hatchTest = hatchEnvironments(project).some(([name]) => name === 'hatch-test');
  return [
    ...hatch,
    group(project, 'hatch', 'test', hatchTest ? ['pytest-mock'] : []),
    ...entriesAt(tool, 'pdm', 'dev-dependencies').map(([name, list]) =>
      group(project, 'pdm', name, stringsAt(list)),
    ),
    group(project, 'uv', 'dev', stringsAt(tool, 'uv', 'dev-dependencies')),
  ];
}

/** `tests_require` never reaches the metadata. In `setup.py` only a literal list can be read. */
function setuptoolsGroup(project: PythonProject): DependencyGroup {
  const [, list = ''] =
    /\btests_require\s*=\s*\[((?:\s*(?:"[^"\n]*"|'[^'\n]*')\s*,?)*)\s*\]/.exec(project.setupPy ?? '') ?? [];
  const literals = [...list.matchAll(/"[^"]*"|'[^']*'/g)].map(([literal]) => literal.slice(1, -1));
  return group(project, 'setup', 'test', [
    ...literals,
    ...linesOf(project.setupCfg.get('options')?.get('tests_require')),
  ]);
}

function group(
  project: PythonProject,
  source: GroupSource,
  name: string,
  lines: readonly string[],
): DependencyGroup {
  return { source, name, entries: parseRequirements(project, lines) };
}
