import { parentFolders } from './disk.js';

// The exported grader gets both patterns.

/** What tools leave in a workspace, and `git add -A` then takes along. */
export const LITTER =
  /(^|\/)(__pycache__|\.venv|node_modules|\.(tox|nox|eggs|hypothesis|cache|\w+_cache)|[^/]+\.egg-info)(\/|$)|\.py[co]$|(^|\/)(\.coverage(\.[^/]+)?|\.DS_Store)$/;
/** The file by which an environment or a cache is known, whatever its folder is called. */
export const LITTER_MARK = /^(.+)\/(pyvenv\.cfg|conda-meta\/history|CACHEDIR\.TAG)$/;

/** Which of these new files are litter. A folder that holds a file of the project is never that as a whole. */
export function findLitter(added: readonly string[], project: Iterable<string>): Set<string> {
  const marked = new Set(added.flatMap((path) => LITTER_MARK.exec(path)?.[1] ?? []));
  if (marked.size > 0)
    for (const path of project) for (const folder of parentFolders(path)) marked.delete(folder);
  return new Set(
    added.filter((path) => LITTER.test(path) || parentFolders(path).some((each) => marked.has(each))),
  );
}
