import { FeatcarveError } from '../../base/errors.js';
import { warnAbout } from '../../tree/gaps.js';
import { askGit, type GitContext } from '../../tree/git.js';
import { findUnsafePath, readStoredTree } from '../../tree/git-objects.js';
import type { TreeFile } from '../../tree/tree.js';
import type { Source } from './source.js';

export interface SourceOptions {
  /** A branch, tag or commit. Defaults to the default branch, or a local folder's `HEAD`. */
  ref?: string;
  signal?: AbortSignal;
}

/** A repository on this machine, and what the ref means there, if anything. */
export interface Pinned {
  context: GitContext;
  commit: string | undefined;
}

export type Snapshot = Pick<Source, 'commit' | 'tag' | 'day' | 'time' | 'tree' | 'git' | 'warnings'>;

export async function readCommit(context: GitContext, commit: string): Promise<Snapshot> {
  const { tree, submodules, misnamed, absent } = await readStoredTree(context, commit);
  const unsafe = findUnsafePath(tree);
  if (unsafe !== undefined) {
    throw new FeatcarveError(
      `Commit ${commit} holds the unsafe path ${JSON.stringify(unsafe)}. Use another commit.`,
    );
  }
  const tag = await askGit(context, ['describe', '--tags', '--abbrev=0', '--match=*[0-9]*', commit]);
  const pointers = [...tree].filter(([, file]) => isLfsPointer(file)).map(([path]) => path);
  const seconds = Number(
    await askGit(context, ['show', '--no-patch', '--no-show-signature', '--format=%ct', commit]),
  );
  const time = seconds > 0 ? new Date(seconds * 1000).toISOString() : undefined;
  const day = time?.slice(0, 10);
  return {
    commit,
    tag,
    day,
    time,
    tree,
    git: context,
    warnings: warnAbout({ submodules, pointers, misnamed, absent }),
  };
}

function isLfsPointer({ bytes }: TreeFile): boolean {
  return (
    bytes.length < 1024 && /^version https:\/\/git-lfs\.\S+\r?\n(.*\r?\n)*?oid sha256:/.test(bytes.toString())
  );
}
