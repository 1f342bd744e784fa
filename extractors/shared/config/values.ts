/** Parsed YAML, TOML or JSON. Other tools own these files, so a value of an unexpected type is ignored. */
export type ConfigTable = Readonly<Record<string, unknown>>;

export function isTable(value: unknown): value is ConfigTable {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function valueAt(root: unknown, ...keys: string[]): unknown {
  return keys.reduce((value, key) => (isTable(value) ? value[key] : undefined), root);
}

export function entriesAt(root: unknown, ...keys: string[]): [string, unknown][] {
  const value = valueAt(root, ...keys);
  return isTable(value) ? Object.entries(value) : [];
}

export function stringAt(root: unknown, ...keys: string[]): string | undefined {
  const value = valueAt(root, ...keys);
  return typeof value === 'string' ? value : undefined;
}

/** A lone value counts as a list of one. */
export function listAt(root: unknown, ...keys: string[]): unknown[] {
  return [valueAt(root, ...keys) ?? []].flat();
}

export function stringsAt(root: unknown, ...keys: string[]): string[] {
  return listAt(root, ...keys).filter((item) => typeof item === 'string');
}
