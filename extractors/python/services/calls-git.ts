import type { Tree } from '../../../tree/tree.js';

/** Files that build, release or document a project, and that no test run loads. */
const TOOLING = /^(docs?|\.github)\/|(^|\/)(setup|noxfile|versioneer)\.py$/;

const COMMAND =
  /["'](\/usr\/bin\/)?git(["']\s*[,)\]]| +(-C|rev-parse|rev-list|ls-files|ls-tree|describe|log|show|status|diff|grep|branch|archive|check-ignore|symbolic-ref)\b)/;
const LIBRARY = /^[ \t]*(from|import) +(git|pygit2|dulwich)\b/m;
/** A check that `.git` exists. Other mentions of it are mostly in lists of folders to skip. */
const SEARCH = /[/,(] *["']\.git["']\)*\.(exists|is_dir)\(|(exists|isdir)\(.*["']\.git["']/;

/** Whether a project's code may look for the repository that it lies in. Only then is one made for each run. */
export function callsGit(source: Tree): boolean {
  for (const [path, { bytes }] of source) {
    if (!path.endsWith('.py') || TOOLING.test(path)) continue;
    if (!bytes.includes('git') && !bytes.includes('dulwich')) continue;
    const text = bytes.toString();
    if ([COMMAND, LIBRARY, SEARCH].some((pattern) => pattern.test(text))) return true;
  }
  return false;
}
