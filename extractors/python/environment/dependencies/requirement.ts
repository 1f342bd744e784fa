/** One item in a list of dependencies, whichever tool the list is for. */
export type DependencyEntry =
  /** A requirement in pip's format. */
  | { kind: 'package'; text: string }
  /** Limits a version without asking for the package. */
  | { kind: 'constraint'; text: string }
  /** A folder or archive, from the workspace's root. */
  | { kind: 'path'; path: string; extras: string[] }
  /** Includes another list. */
  | { kind: 'group'; source: GroupSource; name: string };

/** Where a list comes from. */
export type GroupSource =
  | 'extra'
  | 'group'
  | 'poetry'
  | 'pdm'
  | 'hatch'
  | 'uv'
  | 'file'
  | 'tox'
  | 'setup'
  | 'pipfile'
  /** What the tests' own job in CI installs. */
  | 'ci'
  /** What any job names. */
  | 'automation'
  | 'runtime';

export interface DependencyGroup {
  source: GroupSource;
  name: string;
  entries: DependencyEntry[];
}

/** In place of a group's name, it includes every group of that source. */
export const ALL_GROUPS = '*';

export function normalizeName(name: string): string {
  return name.toLowerCase().replace(/[-_.]+/g, '-');
}

/** Empty for a bare URL. */
export function requirementName(text: string): string {
  return normalizeName(/^\s*([A-Za-z0-9][\w.-]*)\s*(?:$|[[(<>=!~;@\s])/.exec(text)?.[1] ?? '');
}

export function requirementExtras(text: string): string[] {
  const [, extras = ''] = /^[^[;@]*\[([^\]]*)\]/.exec(text) ?? [];
  return extras.split(/[\s,]+/).filter((extra) => extra !== '');
}

/** Keeps its extras and its marker. */
export function withoutVersion(text: string): string {
  return text.replace(/^(\s*[\w.-]+\s*(?:\[[^\]]*\])?)[^;]*/, '$1');
}

export function groupEntry(source: GroupSource, name: string): DependencyEntry {
  return { kind: 'group', source, name };
}

export function extraEntry(name: string): DependencyEntry {
  return groupEntry('extra', name);
}
