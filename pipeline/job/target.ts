import type { LanguageName, Overrides } from '../../dataset/schema/environment.js';
import { repositoryDir } from '../../dataset/schema/identity.js';
import type { RepositoryRequest } from '../../execution/options.js';
import { type Address, parseAddress } from '../source/address.js';
import { checkRef } from '../source/ref.js';
import type { Source } from '../source/source.js';

/** A request whose address and ref are known to be well-formed. */
export interface Target {
  address: Address;
  ref: string | undefined;
  /** Absent until it is chosen or detected. */
  language?: LanguageName;
  overrides: Overrides;
}

/** The repository's folder under `repos/`. */
export function folderOf({ overrides, language }: Target, source: Pick<Source, 'name' | 'commit'>): string {
  return repositoryDir({ ...source, subdir: overrides.subdir }, language);
}

export function readTarget({ repo, ref, language, ...overrides }: RepositoryRequest): Target {
  if (ref !== undefined) checkRef(ref);
  const given = Object.entries(overrides).filter(([, value]) => value !== undefined);
  return { address: parseAddress(repo), ref, language, overrides: Object.fromEntries(given) };
}
