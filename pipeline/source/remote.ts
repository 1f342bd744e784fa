import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { FeatcarveError } from '../../base/errors.js';
import { sha256 } from '../../base/fingerprint.js';
import { cachePath } from '../../base/locations.js';
import { withLock } from '../../base/lock.js';
import { type GitContext, GitRefusal, git, userContext, withVariables } from '../../tree/git.js';
import type { Address } from './address.js';
import type { Pinned, SourceOptions } from './commit.js';
import { redact, withCredentials } from './credentials.js';
import { findCommit } from './ref.js';

const FETCH = ['fetch', '--force', '--no-write-fetch-head', '--no-recurse-submodules'];
const UNKNOWN_REF = /remote ref|not our ref|unadvertised/;
const BRANCHES_AND_TAGS = ['refs/heads/*:refs/heads/*', 'refs/tags/*:refs/tags/*'];

/** A server that accepts a connection and then says nothing would hold a batch for ever. */
const FETCH_MINUTES = 60;

/** Brings the commit into the cache's bare clone. */
export async function pinRemote(address: Address, { ref = 'HEAD', signal }: SourceOptions): Promise<Pinned> {
  const name = address.name.replace(/[^\w-]+/g, '_').slice(0, 80);
  const dir = cachePath('sources', `${name}-${hash(address.url)}.git`);
  const context = withVariables(userContext(dir, signal), { GIT_DIR: dir });
  const patience = AbortSignal.timeout(FETCH_MINUTES * 60_000);
  const limited = { ...context, signal: AbortSignal.any(signal ? [signal, patience] : [patience]) };

  try {
    // Two fetches into one clone would fight over its ref locks.
    return { context, commit: await withLock(dir, signal, () => obtain(address, limited, ref)) };
  } catch (error) {
    if (error === patience.reason)
      throw new FeatcarveError(
        `Fetching ${address.url} did not end in ${FETCH_MINUTES} minutes. Clone it yourself, and give that folder.`,
      );
    if (!(error instanceof GitRefusal)) throw error;
    const cause = redact(error.message, address.credentials?.());
    throw new FeatcarveError(
      `Cannot fetch ${address.url}: ${cause}.\nCheck the address, your network and your git credentials.`,
    );
  }
}

async function obtain(address: Address, cache: GitContext, ref: string): Promise<string | undefined> {
  const { url, credentials } = address;
  const context = credentials ? withCredentials(cache, url, credentials()) : cache;

  if (existsSync(context.cwd)) {
    const cached = await findCommit(context, ref);
    // Branches and tags move; only a hash is sure to mean the same as last time.
    if (ref.length >= 7 && cached?.startsWith(ref.toLowerCase())) return cached;
    await removeLocks(context.cwd);
    await git(context, [...FETCH, '--prune', '--', url, ...BRANCHES_AND_TAGS]);
    if (ref === 'HEAD') return fetchOne(context, url, ref);
  } else {
    await clone(context, url);
  }
  return (await findCommit(context, ref)) ?? fetchOne(context, url, ref);
}

/** Those of a git that was killed. They would stop every later fetch. */
async function removeLocks(dir: string): Promise<void> {
  const refs = (await readdir(join(dir, 'refs'), { recursive: true })).map((name) => join('refs', name));
  for (const name of ['packed-refs.lock', ...refs].filter((each) => each.endsWith('.lock')))
    await rm(join(dir, name), { force: true });
}

/** Clones beside the final place, so that an interrupted clone is never taken for a whole one. */
async function clone(context: GitContext, url: string): Promise<void> {
  const dir = context.cwd;
  await mkdir(dirname(dir), { recursive: true });
  const partial = await mkdtemp(`${dir}.partial-`);
  try {
    const outside = withVariables({ ...context, cwd: dirname(dir) }, { GIT_DIR: undefined });
    await git(outside, ['clone', '--bare', '--', url, partial]);
    await rename(partial, dir).catch((error: unknown) => {
      // Another process may have finished the same clone first.
      if (!existsSync(dir)) throw error;
    });
  } finally {
    await rm(partial, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** For what no branch or tag of ours names: the default branch, a pull request, a commit off every branch. */
async function fetchOne(context: GitContext, url: string, ref: string): Promise<string | undefined> {
  const local = `refs/featcarve/${hash(ref)}`;
  try {
    await git(context, [...FETCH, '--', url, `${ref}:${local}`]);
  } catch (error) {
    if (error instanceof GitRefusal && UNKNOWN_REF.test(error.message)) return undefined;
    throw error;
  }
  return findCommit(context, local);
}

function hash(text: string): string {
  return sha256(text).slice(0, 16);
}
