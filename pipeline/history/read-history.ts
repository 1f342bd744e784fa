import { FeatcarveError, rescue } from '../../base/errors.js';
import { fingerprint } from '../../base/fingerprint.js';
import { Memo } from '../../base/memo.js';
import type { BlameRecord } from '../../dataset/schema/repository.js';
import type { Codebase } from '../../extractors/seam/codebase.js';
import { type GitContext, GitRefusal, git } from '../../tree/git.js';
import type { RepositoryRun } from '../job/run.js';
import { loadSource } from '../source/load.js';
import type { Source } from '../source/source.js';
import { blame } from './blame.js';
import { History } from './history.js';

/** Only `--since` cannot do without the history. */
export async function readHistory(
  run: RepositoryRun,
  source: Source,
  codebase: Codebase,
): Promise<History | undefined> {
  const { since, force } = run.settings;
  const stored = source.stored?.blame;
  if (stored) return new History(stored, source.tree);
  // A dataset of an earlier release holds the source without its history. Its upstream may be gone.
  const context = source.stored && since ? await reopen(run, source) : source.git;
  if (!context && !since) return undefined;

  const found = context
    ? await blameSource(context, source, codebase, new Memo(fingerprint('blame'), force))
    : `${source.url} is not the root of a git repository`;
  if (typeof found !== 'string') return new History(found, source.tree);
  if (since) throw new FeatcarveError(`--since needs the repository's history, but ${found}.`);
  run.report.warn(`Its tasks get no dates: ${found}.`);
  return undefined;
}

/** Gives the reason where there is no blame to be had. */
async function blameSource(
  context: GitContext,
  source: Source,
  { definitions }: Codebase,
  memo: Memo,
): Promise<BlameRecord[] | string> {
  // Blame would give all older lines to the oldest commit that it has, and so make them look recent.
  if ((await git(context, ['rev-parse', '--is-shallow-repository'])) === 'true')
    return 'it is a shallow clone. Run "git fetch --unshallow" there';
  const files = new Set(
    [...definitions.values()].flatMap(({ role, file }) => (role === 'source' ? file : [])),
  );
  const committed = [...files].filter((file) => source.tree.has(file)).sort();
  // A long history takes minutes.
  return memo
    .remember([source.commit, source.tree, committed], () => blame(context, source, committed))
    .catch(rescue(GitRefusal, ({ message }) => `git cannot read it (${message})`));
}

async function reopen(
  { target, context }: RepositoryRun,
  { commit }: Source,
): Promise<GitContext | undefined> {
  return (await loadSource(target.address, { ref: commit, signal: context.options.signal })).git;
}
