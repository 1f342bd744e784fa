import { posix } from 'node:path';
import { sum } from '../../base/collections.js';
import { FeatcarveError } from '../../base/errors.js';
import { excess } from '../../base/size-limits.js';
import { parentFolders } from '../../tree/disk.js';
import { editsBetween, type Tree } from '../../tree/tree.js';
import { findIgnored, withoutLitter } from './ignored.js';
import type { Listing } from './listing.js';
import { NamedFiles } from './named-files.js';

const STATEMENT = /^TASK(\.\d+)?\.md$/;
const SHOWN_PATHS = 3;

/** With a longer one, the system might refuse to open the file, which would look like the machine's fault. */
export const LONGEST_PATH = 768;

/** The solution's own failure: what it left is too large to be graded. */
export class OversizedError extends FeatcarveError {}

export interface WorkspaceOrigin {
  /** The tracked files as they were handed out. */
  start: Tree;
  solved: Tree;
  generated: Tree;
}

export interface WorkspaceFiles {
  files: Tree;
  /** New source files that an ignore rule covers, and that the solution does not refer to. */
  dropped: string[];
}

/**
 * What `git add --all` would record of a workspace, less caches and environments. An ignored file counts too if it
 * is tracked, is one of the reference's, was added by force or is named in the solution's code.
 */
export async function readWorkspace(
  listing: Listing,
  { start, solved, generated }: WorkspaceOrigin,
): Promise<WorkspaceFiles> {
  const read = boundedReader(listing, start);
  const isTracked = (path: string): boolean => start.has(path) || solved.has(path);
  const paths = [...listing.sizes.keys()];
  const fresh = await withoutLitter(
    paths.filter((path) => !isTracked(path) && !STATEMENT.test(path) && !generated.has(path)),
  );
  const candidates = [...paths.filter(isTracked), ...fresh];
  const rules = await read(candidates.filter((path) => posix.basename(path) === '.gitignore'));
  const ignored = await findIgnored(fresh, rules);
  for (const path of listing.forced) ignored.delete(path);

  const files = new Map(await read(candidates.filter((path) => !ignored.has(path))));
  const sourceTypes = [...editsBetween(start, solved).keys()].map((path) => posix.extname(path));
  const named = new NamedFiles(
    new Set(sourceTypes.filter((type) => type !== '')),
    new Set([...files.keys()].flatMap(parentFolders)),
  );
  for (let added: Tree = files; added.size > 0 && ignored.size > 0; ) {
    named.learn(added, start);
    added = await read([...ignored].filter((path) => named.has(path)));
    for (const [path, file] of added) {
      files.set(path, file);
      ignored.delete(path);
    }
  }
  return { files, dropped: [...ignored].filter((path) => named.isSource(path)).sort() };
}

export function describeDropped(dropped: readonly string[]): string {
  const shown = dropped.slice(0, SHOWN_PATHS).map((path) => JSON.stringify(path));
  const more = dropped.length > SHOWN_PATHS ? ` and ${dropped.length - SHOWN_PATHS} more` : '';
  return `Left out, as ignored by git and not named in the solution: ${shown.join(', ')}${more}.`;
}

/** Refuses to read files that have grown, all together, by more than a patch may hold. */
function boundedReader({ sizes, read }: Listing, start: Tree): Listing['read'] {
  const growth = new Map<string, number>();
  return (paths) => {
    const deep = paths.find((path) => Buffer.byteLength(path) > LONGEST_PATH && !start.has(path));
    if (deep) throw new OversizedError(`The path ${JSON.stringify(deep.slice(0, 60))}… is too long.`);
    for (const path of paths)
      growth.set(path, Math.max(0, (sizes.get(path) ?? 0) - (start.get(path)?.bytes.length ?? 0)));
    const problem = excess(sum(growth.values()), 'patch');
    if (!problem) return read(paths);
    const [path, bytes] = [...growth].reduce((most, each) => (each[1] > most[1] ? each : most));
    throw new OversizedError(
      `What was added to the workspace ${problem}. The largest part is ${JSON.stringify(path)}, with ${Math.ceil(bytes / 2 ** 20)} MB.`,
    );
  };
}
