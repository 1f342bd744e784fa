import type { BlameRecord } from '../../dataset/schema/repository.js';
import type { GitContext } from '../../tree/git.js';
import type { Tree } from '../../tree/tree.js';

/** A repository, pinned. */
export interface Source {
  /** `owner/name`; the owner of a local folder is `local`. */
  name: string;
  /** Its address, without credentials. */
  url: string;
  /** Outside git, the tree's hash. */
  commit: string;
  /** An SPDX id where one is recognised. */
  license: string | null;
  /** The nearest release tag, for builds that would ask git for their version. */
  tag: string | undefined;
  /** The commit's day in UTC. A plain folder has none. */
  day?: string;
  /** The same to the second, in ISO form. */
  time?: string;
  tree: Tree;
  /** Where its history can be read. A plain folder has none. */
  git?: GitContext;
  /** A dataset's copy has no repository behind it, only the blame that was stored with it. */
  stored?: { blame: readonly BlameRecord[] | undefined };
  /** What the user should know: uncommitted changes, missing submodules or LFS content. */
  warnings: string[];
}
