import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { FeatcarveError, rescue } from '../../base/errors.js';
import { warnAbout } from '../../tree/gaps.js';
import { GitRefusal, git, userContext, withVariables } from '../../tree/git.js';
import type { Pinned, SourceOptions } from './commit.js';
import { findCommit } from './ref.js';

/** Only a repository's root counts: a folder inside one is taken as it is on disk. */
export function isRepository(dir: string): boolean {
  return (
    existsSync(join(dir, '.git')) || ['HEAD', 'objects', 'refs'].every((name) => existsSync(join(dir, name)))
  );
}

/** Finds the commit in a repository on this machine, without writing to it. */
export async function pinLocal(dir: string, { ref = 'HEAD', signal }: SourceOptions): Promise<Pinned> {
  // The ceiling keeps git from answering for an enclosing repository when this one is broken.
  const context = withVariables(userContext(dir, signal), { GIT_CEILING_DIRECTORIES: dirname(dir) });
  const unreadable = ({ message }: GitRefusal): never => {
    throw new FeatcarveError(
      `Git cannot read ${dir}: ${message}.\nRun "git log" there to see what it needs.`,
    );
  };
  await git(context, ['rev-parse', '--git-dir']).catch(rescue(GitRefusal, unreadable));
  // A clone knows most branches only as the remote's.
  const commit = (await findCommit(context, ref)) ?? (await findCommit(context, `origin/${ref}`));
  return { context, commit };
}

/** Warns when the user may expect what they see in the folder, and gets the commit. */
export async function warnAboutUncommitted({ context, commit }: Pinned): Promise<string[]> {
  if (!existsSync(join(context.cwd, '.git')) || commit !== (await findCommit(context, 'HEAD'))) return [];
  const flags = ['--no-renames', '--untracked-files=normal', '--ignore-submodules=dirty'];
  const records = (await git(context, ['status', '--porcelain', '-z', ...flags])).split('\0').slice(0, -1);
  return warnAbout({ uncommitted: records.map((record) => record.slice('XY '.length)) });
}
