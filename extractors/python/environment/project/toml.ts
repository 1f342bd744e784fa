import { parse, TomlError } from 'smol-toml';
import { FeatcarveError } from '../../../../base/errors.js';

/** Other tools own these files, so a value of an unexpected type is passed over, not refused. */
export type Table = Readonly<Record<string, unknown>>;

const OPTIONS = { integersAsBigInt: 'asNeeded' } as const;

export function parseToml(path: string, text: string): Table {
  try {
    return parse(text, OPTIONS);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw new FeatcarveError(
      `${path} is not valid TOML at line ${error.line}. Fix it, or choose another ref.`,
    );
  }
}

/** For a file that the project can be installed without, and that may have been left to rot. */
export function parseOptionalToml(text: string | undefined): Table {
  try {
    return parse(text ?? '', OPTIONS);
  } catch {
    return {};
  }
}

export function isTable(value: unknown): value is Table {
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
