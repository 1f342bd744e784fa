import { parse, TomlError } from 'smol-toml';
import { FeatcarveError } from '../../../../base/errors.js';
import type { ConfigTable } from '../../../shared/config/values.js';

const OPTIONS = { integersAsBigInt: 'asNeeded' } as const;

export function parseToml(path: string, text: string): ConfigTable {
  try {
    return parse(text, OPTIONS);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw new FeatcarveError(
      `${path} is not valid TOML at line ${error.line}. Fix it, or choose another ref.`,
    );
  }
}

/** For a file that the project can be installed without, and that may be broken unnoticed. */
export function parseOptionalToml(text: string | undefined): ConfigTable {
  try {
    return parse(text ?? '', OPTIONS);
  } catch {
    return {};
  }
}
