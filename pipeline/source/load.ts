import { existsSync } from 'node:fs';
import { FeatcarveError } from '../../base/errors.js';
import { readFolder } from '../../tree/folder.js';
import { hashTree } from '../../tree/tree.js';
import type { Address } from './address.js';
import { readCommit, type Snapshot, type SourceOptions } from './commit.js';
import { detectLicense } from './license.js';
import { isRepository, pinLocal, warnAboutUncommitted } from './local.js';
import { checkRef } from './ref.js';
import { pinRemote } from './remote.js';
import type { Source } from './source.js';

/** Pins a repository and reads its files. */
export async function loadSource(address: Address, options: SourceOptions = {}): Promise<Source> {
  options.signal?.throwIfAborted();
  if (options.ref !== undefined) checkRef(options.ref);
  const { name, url, kind } = address;
  const snapshot = await (kind === 'remote' ? fromRemote(address, options) : fromFolder(url, options));
  return { name, url, license: detectLicense(snapshot.tree), ...snapshot };
}

async function fromRemote(address: Address, options: SourceOptions): Promise<Snapshot> {
  const { context, commit } = await pinRemote(address, options);
  if (!commit) throw unknownRef(address.url, options);
  return readCommit(context, commit);
}

async function fromFolder(dir: string, options: SourceOptions): Promise<Snapshot> {
  if (!existsSync(dir)) throw new FeatcarveError(`There is no folder ${dir}. Check the path.`);
  if (!isRepository(dir)) return fromPlainFolder(dir, options);

  const pinned = await pinLocal(dir, options);
  if (!pinned.commit) throw unknownRef(dir, options);
  const snapshot = await readCommit(pinned.context, pinned.commit);
  return { ...snapshot, warnings: [...(await warnAboutUncommitted(pinned)), ...snapshot.warnings] };
}

async function fromPlainFolder(dir: string, { ref, signal }: SourceOptions): Promise<Snapshot> {
  const folder = await readFolder(dir, signal);
  const snapshot = { ...folder, commit: hashTree(folder.tree).slice(0, 40), tag: undefined };
  // The tree's hash stands for the commit, so it is the one ref that such a folder has.
  if (ref === undefined || ref === snapshot.commit) return snapshot;
  throw new FeatcarveError(
    `${dir} is not the root of a git repository, so it has no ref "${ref}". Leave the ref out.`,
  );
}

function unknownRef(url: string, { ref }: SourceOptions): FeatcarveError {
  return new FeatcarveError(
    ref === undefined
      ? `${url} has no commit on its default branch. Commit the code, or give a ref.`
      : `${url} has no branch, tag or commit "${ref}". Check the ref.`,
  );
}
