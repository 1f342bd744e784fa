import { joinPath, readText } from '../../../shared/config/files.js';
import { entriesAt, isTable, stringAt, stringsAt, valueAt } from '../../../shared/config/values.js';
import type { PythonProject } from '../project/project.js';
import { parseOptionalToml } from '../project/toml.js';
import type { DependencyEntry, DependencyGroup } from './requirement.js';

export function poetryGroups(project: PythonProject): DependencyGroup[] {
  const poetry = valueAt(project.pyproject, 'tool', 'poetry');
  const entries = (...keys: string[]): DependencyEntry[] =>
    entriesAt(poetry, ...keys)
      .filter(([name]) => name !== 'python')
      .flatMap(([name, choices]) => [choices].flat().map((choice) => ({ name, choice })))
      .filter(({ choice }) => valueAt(choice, 'optional') !== true || keys[0] !== 'dependencies')
      .map(({ name, choice }) => poetryEntry(project, name, choice));
  return [
    { source: 'runtime', name: '', entries: entries('dependencies') },
    { source: 'poetry', name: 'dev', entries: entries('dev-dependencies') },
    ...entriesAt(poetry, 'group').map(
      ([name]): DependencyGroup => ({
        source: 'poetry',
        name,
        entries: entries('group', name, 'dependencies'),
      }),
    ),
  ];
}

/** A Pipfile's tables have the shape of Poetry's. */
export function pipfileGroups(project: PythonProject): DependencyGroup[] {
  const pipfile = parseOptionalToml(readText(project.tree, joinPath(project.folder, 'Pipfile')));
  const entries = (table: string): DependencyEntry[] =>
    entriesAt(pipfile, table).map(([name, choice]) => poetryEntry(project, name, choice));
  return [
    { source: 'runtime', name: '', entries: entries('packages') },
    { source: 'pipfile', name: 'dev', entries: entries('dev-packages') },
  ];
}

/** Poetry's constraint in PEP 440: one list of clauses for each alternative. */
export function poetryRanges(constraint: string): string[][] {
  return constraint
    .split(/\|\|?/)
    .map((range) =>
      [...range.matchAll(/([<>=!~^]*)\s*v?(\d[\w.*+!-]*)/g)].flatMap(([, operator = '', version = '']) =>
        clauses(operator, version),
      ),
    );
}

function clauses(operator: string, version: string): string[] {
  if (operator === '' || operator === '=') return [`==${version}`];
  if (operator !== '^' && operator !== '~') return [`${operator}${version}`];
  const parts = (/^\d+(\.\d+)*/.exec(version)?.[0] ?? '0').split('.').map(Number);
  const significant = operator === '~' ? 1 : parts.findIndex((part) => part > 0);
  const raised = significant < 0 ? parts.length - 1 : Math.min(significant, parts.length - 1);
  const limit = [...parts.slice(0, raised), (parts[raised] ?? 0) + 1];
  return [`>=${version.replace(/\.\*$/, '')}`, `<${limit.join('.')}`];
}

function poetryEntry(project: PythonProject, name: string, choice: unknown): DependencyEntry {
  const spec = isTable(choice) ? choice : { version: choice };
  const extras = stringsAt(spec, 'extras');
  const path = stringAt(spec, 'path');
  if (path) return { kind: 'path', path: joinPath(project.folder, path), extras };

  const revision = ['rev', 'ref', 'tag', 'branch'].map((key) => stringAt(spec, key)).find(Boolean);
  const url = spec.git ? `git+${spec.git}${revision ? `@${revision}` : ''}` : stringAt(spec, 'url');
  // PEP 440 has no "or"; the last alternative is by custom the newest.
  const version = url ? ` @ ${url}` : (poetryRanges(stringAt(spec, 'version') ?? '').at(-1) ?? []).join(',');
  const markers = [
    pythonMarker(stringAt(spec, 'python') ?? ''),
    spec.platform ? `sys_platform == "${spec.platform}"` : '',
    stringAt(spec, 'markers') ?? '',
  ].filter((marker) => marker !== '');
  const condition = markers.length > 0 ? ` ; ${markers.map((marker) => `(${marker})`).join(' and ')}` : '';
  return { kind: 'package', text: `${name}${extras.length > 0 ? `[${extras}]` : ''}${version}${condition}` };
}

function pythonMarker(constraint: string): string {
  const comparison = (clause: string): string =>
    clause.replace(/^(\D+)(.*)/, (_, operator: string, version: string) => {
      const variable = /^\d+\.\d+\.\d/.test(version) ? 'python_full_version' : 'python_version';
      return `${variable} ${operator} "${version}"`;
    });
  return poetryRanges(constraint)
    .map((range) => range.map(comparison).join(' and '))
    .join(' or ');
}
