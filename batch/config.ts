import { createReadStream } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { closest, distance } from 'fastest-levenshtein';
import { UsageError } from '../base/errors.js';
import { isRecord } from '../base/json.js';
import { excess, LIMITS } from '../base/size-limits.js';
import { parseYaml, type YamlFile, type YamlPath } from '../base/yaml-file.js';
import { normaliseSubdir } from '../dataset/schema/identity.js';
import type { RepositoryRequest } from '../execution/options.js';
import { type Address, parseAddress } from '../pipeline/source/address.js';
import { redact } from '../pipeline/source/credentials.js';
import { checkRef } from '../pipeline/source/ref.js';
import { ENTRY_KEYS, entrySchema } from './config-schema.js';

/** What other tools call our keys. */
const SYNONYMS = new Map([
  ...['url', 'path', 'name', 'repository'].map((key) => [key, 'repo'] as const),
  ...['commit', 'branch', 'tag', 'rev', 'sha'].map((key) => [key, 'ref'] as const),
]);

/** Reads `repos.yaml`. Paths in the result no longer depend on where the file is. */
export async function readConfig(path: string): Promise<RepositoryRequest[]> {
  const file = await readConfigFile(path);
  const seen = new Map<string, YamlPath>();
  return entriesOf(file).map(({ value, place }) => {
    const request = resolvePaths(parseEntry(file, value, place), dirname(path));
    const { repo, ref, subdir, language } = request;
    const address = within(file, [...place, 'repo'], () => parseAddress(repo, dirname(path)));
    if (ref !== undefined) within(file, [...place, 'ref'], () => checkRef(ref));

    const key = JSON.stringify([canonicalUrl(address), ref, normaliseSubdir(subdir), language]);
    const first = seen.get(key);
    if (first) {
      const cure = 'Remove one, or give it another ref, subdir or language.';
      throw file.error(place, `${address.name} is already listed on line ${file.line(first)}. ${cure}`);
    }
    seen.set(key, place);
    return { ...request, repo: address.credentials ? repo : address.url };
  });
}

async function readConfigFile(path: string): Promise<YamlFile> {
  // A stream, because a pipe or a device has no size to ask for.
  const stream = createReadStream(path, { end: LIMITS.config });
  const bytes = await buffer(stream).catch(({ code }: NodeJS.ErrnoException) => {
    if (code === 'ENOENT')
      throw new UsageError(`There is no file ${path}. Give --repo, or another --config.`);
    throw new UsageError(`Cannot read ${path} (${code}). Give --config a YAML file that you may read.`);
  });
  const tooLarge = excess(bytes.length, 'config');
  if (tooLarge)
    throw new UsageError(`${path} ${tooLarge}. Check that it is the list of repositories, or split it.`);
  return parseYaml(bytes, path, redact);
}

function resolvePaths(request: RepositoryRequest, folder: string): RepositoryRequest {
  const paths = Object.entries(request)
    .filter(([key, value]) => ENTRY_KEYS.get(key)?.mayBePath && /^[^~].*\//.test(value))
    .map(([key, value]) => [key, resolve(folder, value)]);
  return { ...request, ...Object.fromEntries(paths) };
}

function entriesOf(file: YamlFile): { value: unknown; place: YamlPath }[] {
  const { value: root } = file;
  if (isRecord(root)) checkKeys(file, root, [], ['repos']);
  const [list, place] = isRecord(root) ? [root.repos, ['repos']] : [root, []];
  if (Array.isArray(list) && list.length > 0) {
    return list.map((value, index) => ({ value, place: [...place, index] }));
  }
  const isSingle = isRecord(root) && (isRecord(list) || (typeof list === 'string' && !/\s/.test(list)));
  if (isSingle) return [{ value: list, place }];
  throw file.error(place, 'no repository is listed. Write "repos:", then a line "- owner/name" for each.');
}

function parseEntry(file: YamlFile, value: unknown, place: YamlPath): RepositoryRequest {
  const entry = typeof value === 'string' ? { repo: value } : value;
  if (!isRecord(entry)) throw file.error(place, 'an entry must be an address, or a map with the key "repo".');
  checkKeys(file, entry, place, [...ENTRY_KEYS.keys()]);

  const filled = Object.entries(entry).filter(([, field]) => field !== null);
  const result = entrySchema.safeParse(Object.fromEntries(filled));
  if (result.success) return result.data;
  const { path = [], message } = result.error.issues[0] ?? {};
  const subject = path.length > 1 ? `an item of "${String(path[0])}"` : `"${String(path[0])}"`;
  throw file.error([...place, ...path], `${subject} ${message}.`);
}

function checkKeys(file: YamlFile, map: object, place: YamlPath, known: readonly string[]): void {
  const unknown = Object.keys(map).find((key) => !known.includes(key));
  if (unknown === undefined) return;
  const word = unknown.toLowerCase();
  const synonym = known.find((key) => key === SYNONYMS.get(word));
  const nearest = closest(word, known);
  const guess = synonym ?? (distance(word, nearest) <= 2 || word.startsWith(nearest) ? nearest : undefined);
  const cure = guess ? `Did you mean "${guess}"?` : `The keys here are: ${known.join(', ')}.`;
  throw file.error([...place, unknown], `unknown key "${unknown}". ${cure}`);
}

/** Adds the file and line to the error of a check. */
function within<T>(file: YamlFile, place: YamlPath, check: () => T): T {
  try {
    return check();
  } catch (error) {
    throw error instanceof UsageError ? file.error(place, error.message) : error;
  }
}

function canonicalUrl({ url, name }: Address): string {
  return /[/@]github\.com[/:]/.test(url) ? name.toLowerCase() : url.replace(/(\.git)?\/*$/, '');
}
