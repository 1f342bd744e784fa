import { FeatcarveError, rescue } from '../../base/errors.js';
import type { BlameRecord } from '../../dataset/schema/repository.js';
import type { Codebase } from '../../extractors/seam/codebase.js';
import { GitRefusal, git } from '../../tree/git.js';
import type { RepositoryRun } from '../job/run.js';
import { loadSource } from '../source/load.js';
import type { Source } from '../source/source.js';
import { blame } from './blame.js';
import { History } from './history.js';

/** Why a repository's lines have no dates, as a phrase. */
interface Undated {
  why: string;
}

/** Only `--since` cannot do without the history. */
export async function readHistory(
  run: RepositoryRun,
  source: Source,
  codebase: Codebase,
): Promise<History | undefined> {
  const found = source.stored?.blame ?? (await blameSource(run, source, codebase));
  if (!('why' in found)) return new History(found, source.tree);
  if (run.settings.since)
    throw new FeatcarveError(`--since needs the repository's history, but ${found.why}.`);
  return undefined;
}

async function blameSource(
  run: RepositoryRun,
  source: Source,
  { definitions }: Codebase,
): Promise<BlameRecord[] | Undated> {
  const context = source.git ?? (source.stored ? (await reopen(run, source))?.git : undefined);
  if (!context) return { why: `${source.url} is not the root of a git repository that can be read` };
  const undated = (why: string): Undated => {
    if (!run.settings.since) run.report.warn(`Its tasks get no dates: ${why}.`);
    return { why };
  };
  // Blame would give all older lines to the oldest commit that it has, and so make them look recent.
  if ((await git(context, ['rev-parse', '--is-shallow-repository'])) === 'true')
    return undated('it is a shallow clone. Run "git fetch --unshallow" there');
  const files = new Set(
    [...definitions.values()].flatMap(({ role, file }) => (role === 'source' ? file : [])),
  );
  const committed = [...files].filter((file) => source.tree.has(file)).sort();
  return blame(context, source, committed).catch(
    rescue(GitRefusal, ({ message }) => undated(`git cannot read its history (${message})`)),
  );
}

/** A dataset of an earlier release holds the source without its history. The upstream may be gone. */
function reopen({ target, context }: RepositoryRun, { commit }: Source): Promise<Source | undefined> {
  return loadSource(target.address, { ref: commit, signal: context.options.signal }).catch(
    rescue(FeatcarveError, () => undefined),
  );
}
