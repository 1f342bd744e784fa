import { dirname, isAbsolute, resolve } from 'node:path';
import { closest, distance } from 'fastest-levenshtein';
import { split as splitWords } from 'shlex';
import { z } from 'zod';
import { UsageError } from '../base/errors.js';
import type { YamlFile, YamlPath } from '../base/yaml-file.js';
import { SERVICE_NAMES } from '../dataset/schema/environment.js';
import { normaliseSubdir } from '../dataset/schema/identity.js';
import type { RepositoryRequest } from '../execution/options.js';
import { type Address, parseAddress } from '../pipeline/source/address.js';
import { checkRef } from '../pipeline/source/ref.js';
import { readConfigFile } from './config-file.js';

const text = z.string({
  error: ({ input }) => {
    if (input === null) return 'is empty. Write "" for empty text';
    return input === undefined ? 'is missing' : 'must be a single value';
  },
});
const variable = text.regex(/^[A-Za-z_]\w*$/, "must be a variable's name, without a value");
const service = text
  .transform((name) => name.toLowerCase().replace(/^postgres$/, 'postgresql'))
  .pipe(z.enum(SERVICE_NAMES, `must be ${SERVICE_NAMES.join(' or ')}`));

/** A list, or a single string that stands for one. */
function listOf<T>(item: z.ZodType<T>, split = (line: string): string[] => [line]): z.ZodType<T[]> {
  return z.preprocess(
    (value, context) => {
      try {
        return typeof value === 'string' ? split(value) : value;
      } catch {
        context.addIssue({ code: 'custom', message: 'has an unclosed quote' });
        return [];
      }
    },
    z.array(item, 'must be a list'),
  );
}

const splitNames = (line: string): string[] => line.split(/[\s,]+/).filter((name) => name !== '');
const staysInside = (path: string): boolean => !isAbsolute(path) && !path.split('/').includes('..');
const SECONDS = 'must be a number of seconds, above 0';

const FIELDS = {
  repo: text,
  ref: text.optional(),
  python: text.optional(),
  subdir: text.refine(staysInside, 'must be a folder inside the repository, from its root').optional(),
  install: listOf(text).optional(),
  packages: listOf(text).optional(),
  without: listOf(text, splitNames).optional(),
  apt: listOf(text, splitNames).optional(),
  services: listOf(service, splitNames).optional(),
  setup: listOf(text).optional(),
  env: z.record(variable, text, 'must be a map of NAME: value').optional(),
  pass_env: listOf(variable, splitNames).optional(),
  tests: listOf(text).optional(),
  pytest_args: listOf(text, splitWords).optional(),
  timeout: text.transform(Number).pipe(z.number(SECONDS).positive(SECONDS)).optional(),
} satisfies Record<keyof RepositoryRequest, z.ZodType>;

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
    const request = parseEntry(file, value, place);
    const { repo, ref, python, subdir } = request;
    const address = within(file, [...place, 'repo'], () => parseAddress(repo, dirname(path)));
    if (ref !== undefined) within(file, [...place, 'ref'], () => checkRef(ref));

    const key = JSON.stringify([canonicalUrl(address), ref, normaliseSubdir(subdir)]);
    const first = seen.get(key);
    if (first) {
      const cure = 'Remove one, or give it another ref or subdir.';
      throw file.error(place, `${address.name} is already listed on line ${file.line(first)}. ${cure}`);
    }
    seen.set(key, place);

    const interpreter = python && /^[^~].*\//.test(python) ? { python: resolve(dirname(path), python) } : {};
    return { ...request, ...interpreter, repo: address.credentials ? repo : address.url };
  });
}

function entriesOf(file: YamlFile): { value: unknown; place: YamlPath }[] {
  const { value: root } = file;
  if (isMap(root)) checkKeys(file, root, [], ['repos']);
  const [list, place] = isMap(root) ? [root.repos, ['repos']] : [root, []];
  if (Array.isArray(list) && list.length > 0) {
    return list.map((value, index) => ({ value, place: [...place, index] }));
  }
  const isSingle = isMap(root) && (isMap(list) || (typeof list === 'string' && !/\s/.test(list)));
  if (isSingle) return [{ value: list, place }];
  throw file.error(place, 'no repository is listed. Write "repos:", then a line "- owner/name" for each.');
}

function parseEntry(file: YamlFile, value: unknown, place: YamlPath): RepositoryRequest {
  const entry = typeof value === 'string' ? { repo: value } : value;
  if (!isMap(entry)) throw file.error(place, 'an entry must be an address, or a map with the key "repo".');
  checkKeys(file, entry, place, Object.keys(FIELDS));

  const filled = Object.entries(entry).filter(([, field]) => field !== null);
  const result = z.object(FIELDS).safeParse(Object.fromEntries(filled));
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

/** Adds the line to a check's complaint. */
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

function isMap(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
