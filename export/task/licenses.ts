import type { RepositoryFiles } from '../../dataset/schema/repository.js';
import { isNotice } from '../../tree/notices.js';
import type { Tree } from '../../tree/tree.js';

/** The licence and notice files at the repository's root, and in the project's own folder. */
export function licenseFiles({ source, environment }: RepositoryFiles): Tree {
  const project = `${environment.settings.overrides.subdir ?? '.'}/`;
  const isOurs = (path: string): boolean =>
    isNotice(path.startsWith(project) ? path.slice(project.length) : path);
  return new Map([...source].filter(([path, { mode }]) => mode !== 'symlink' && isOurs(path)));
}
