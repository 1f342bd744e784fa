import { UsageError } from '../../base/errors.js';
import { askGit, type GitContext } from '../../tree/git.js';
import { redact } from './credentials.js';

/** The rules of `git check-ref-format`, and no leading `-` or `+`, which git would read as an option. */
const MALFORMED = /^$|^[-+/]|[\p{Cc} ~^:?*[\\]|\.\.|@\{|\/\/|(^|\/)\.|\.lock(\/|$)|[/.]$|^@$/u;

export function checkRef(ref: string): void {
  if (!MALFORMED.test(ref)) return;
  throw new UsageError(
    `${JSON.stringify(redact(ref))} is not a valid ref. Give a branch, a tag or a commit hash.`,
  );
}

export function findCommit(context: GitContext, ref: string): Promise<string | undefined> {
  return askGit(context, ['rev-parse', '--verify', '--quiet', `${ref}^{commit}`]);
}
