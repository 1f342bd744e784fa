import { join } from 'node:path';
import { UsageError } from '../../base/errors.js';
import { SPLITS } from '../schema/layout.js';
import { listFolder, readText } from './stored-file.js';

const SUFFIX = '.txt';

export function splitPath(dir: string, name: string): string {
  return join(dir, SPLITS, name + SUFFIX);
}

export async function splitNames(dir: string): Promise<string[]> {
  const files = await listFolder(join(dir, SPLITS), 'files');
  return files.filter((file) => file.endsWith(SUFFIX)).map((file) => file.slice(0, -SUFFIX.length));
}

/** The ids in `splits/<name>.txt`. */
export async function readSplit(dir: string, name: string): Promise<string[]> {
  const names = await splitNames(dir);
  if (!names.includes(name)) {
    const cure =
      names.length === 0
        ? 'Run "featcarve splits".'
        : `It has ${names.join(', ')}; "featcarve splits --holdout SHARE" writes train and test.`;
    throw new UsageError(`${dir} has no split "${name}". ${cure}`);
  }
  const lines = (await readText(splitPath(dir, name))).split(/[\r\n]+/);
  return lines.map((line) => line.trim()).filter(Boolean);
}

/** A split that shrank unnoticed would change every score on it, so a missing member is an error. */
export async function splitMembers(dir: string, name: string, ids: readonly string[]): Promise<Set<string>> {
  const members = await readSplit(dir, name);
  const present = new Set(ids);
  const gone = members.find((id) => !present.has(id));
  if (gone === undefined) return new Set(members);
  throw new UsageError(
    `${splitPath(dir, name)} names ${gone}, which is not in the dataset. Run "featcarve splits --keep".`,
  );
}
