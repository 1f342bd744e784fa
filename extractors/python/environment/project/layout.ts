import { unique } from '../../../../base/collections.js';
import { isWithin, joinPath } from '../../../shared/config/files.js';
import type { PythonProject } from './project.js';

/** Names beside a package that are not part of what it offers, and that unrelated wheels ship by mistake. */
const SUPPORT =
  /^(tests?|testing|docs?|examples?|benchmarks?|scripts|tools|build|dist|setup|conftest|noxfile|tasks|versioneer|ez_setup)$/;

const USUAL_ROOTS = ['src', 'lib', 'python', '.'];

/** For a project that no editable install describes: the usual folders that hold what the tests import. */
export function guessImportRoots(project: PythonProject, testImports: ReadonlySet<string>): string[] {
  const roots = USUAL_ROOTS.map((folder) => joinPath(project.folder, folder))
    .filter((root) => !project.tree.has(joinPath(root, '__init__.py')) || root === project.folder)
    .filter((root) => modulesUnder(project.files, root).some((path) => testImports.has(topName(path))));
  return roots.length > 0 ? roots : [project.folder];
}

/** The project's own Python files, by their paths from the import root that holds them. */
export function ownModules(files: readonly string[], roots: readonly string[]): Map<string, string> {
  return new Map(
    roots.flatMap((root) =>
      modulesUnder(files, root)
        .filter((path) => !SUPPORT.test(topName(path)))
        .map((path): [string, string] => [path, joinPath(root, path)]),
    ),
  );
}

/** The top-level modules that a project would give to those who install it. */
export function offeredModules({ files, folder }: PythonProject): string[] {
  const roots = USUAL_ROOTS.map((name) => joinPath(folder, name));
  return unique([...ownModules(files, roots).keys()].map(topName)).filter(
    (name) => !USUAL_ROOTS.includes(name),
  );
}

export function topName(path: string): string {
  return path.replace(/(\/.*|\.py)$/, '');
}

export function modulesUnder(files: readonly string[], root: string): string[] {
  return files
    .filter((path) => path.endsWith('.py') && isWithin(root, path))
    .map((path) => (root === '.' ? path : path.slice(root.length + 1)))
    .filter((path) => /^[\p{L}_][\p{L}\p{N}_]*$/u.test(topName(path)));
}
