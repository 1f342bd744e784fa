import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { FeatcarveError } from '../../../base/errors.js';
import type { TreeFile } from '../../../tree/tree.js';
import type { Submission } from '../../seam/grading.js';

/** What steers one language's tests. Paths and names are in lower case, since some file systems ignore case. */
export interface SteeringRules {
  /** What the runner or the toolchain loads without being asked to. */
  loadedUnasked: readonly RegExp[];
  /** Files with other uses too. An edit that leaves the runner's own section alone stands. */
  sharedSettings: readonly string[];
  /** That section. It throws a `FeatcarveError` for a file that it cannot read. */
  readSection(name: string, file: TreeFile): unknown;
  /** Judges any other edit, such as a new module that would be loaded in place of a test's. */
  steers(path: string, file: TreeFile | null, isNew: boolean): Promise<boolean>;
}

/** The edited paths that would change how tests are found, started or reported. */
export async function screen(
  { before, solved, edits }: Pick<Submission, 'before' | 'solved' | 'edits'>,
  rules: SteeringRules,
): Promise<string[]> {
  function sectionOf(name: string, file: TreeFile | null | undefined): unknown {
    try {
      return file ? rules.readSection(name, file) : undefined;
    } catch (error) {
      if (error instanceof FeatcarveError) return 'unreadable';
      throw error;
    }
  }

  async function steers(path: string, file: TreeFile | null): Promise<boolean> {
    // What the reference solution writes, any solution may.
    if (solved.get(path) && !isDeepStrictEqual(solved.get(path), before.get(path))) return false;
    const lower = path.toLowerCase();
    const name = posix.basename(lower);
    if (rules.loadedUnasked.some((pattern) => pattern.test(lower))) return true;
    if (!rules.sharedSettings.includes(name)) return rules.steers(lower, file, !before.has(path));
    return !isDeepStrictEqual(sectionOf(name, before.get(path)), sectionOf(name, file));
  }

  const steering: string[] = [];
  for (const [path, file] of edits) if (await steers(path, file)) steering.push(path);
  return steering;
}
