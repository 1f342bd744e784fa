import type { RepositoryFiles } from '../../dataset/schema/repository.js';
import type { Tree } from '../../tree/tree.js';

const NOTICE = /^((mit-|un)?licen[cs]e|copying|copyright|notice|authors)([._-][^/]*)?$|^licen[cs]es\//i;
const CODE = /\.(py|js|ts|sh)$/i;

/** Takes a path from a project's folder. */
export function isNotice(path: string): boolean {
  return NOTICE.test(path) && !CODE.test(path);
}

/** The licence and notice files at the repository's root, and in the project's own folder. */
export function licenseFiles({ source, environment }: RepositoryFiles): Tree {
  const project = `${environment.settings.overrides.subdir ?? '.'}/`;
  const isOurs = (path: string): boolean =>
    isNotice(path.startsWith(project) ? path.slice(project.length) : path);
  return new Map([...source].filter(([path, { mode }]) => mode !== 'symlink' && isOurs(path)));
}
