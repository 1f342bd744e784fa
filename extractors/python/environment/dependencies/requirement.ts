/** What a project asks for, wherever it says so. Every kind of reference to another list is one variant. */
export type Entry =
  /** A requirement in pip's format. */
  | { kind: 'package'; text: string }
  /** Limits a version without asking for the package. */
  | { kind: 'constraint'; text: string }
  /** A folder or archive, from the workspace's root. */
  | { kind: 'path'; path: string; extras: string[] }
  | { kind: 'group'; source: Source; name: string };

export type Source =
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

export interface Group {
  source: Source;
  name: string;
  entries: Entry[];
}

/** As a group's name: all the groups of that source. */
export const EVERY = '*';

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

export function extraEntry(name: string): Entry {
  return { kind: 'group', source: 'extra', name };
}
