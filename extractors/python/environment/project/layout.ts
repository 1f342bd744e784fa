import { unique } from '../../../../base/collections.js';
import { type Tree, textFile } from '../../../../tree/tree.js';
import { isWithin, joinPath } from '../../../shared/config/files.js';
import type { PythonProject } from './project.js';

/** Top-level names that are not part of what a project offers. Unrelated wheels ship them by mistake. */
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

/** An import root among the generated files. */
export const IMPORT_SHIMS = '.featcarve/imports';

/** For each package whose folder has another name, a module that imports the package from that folder. */
export function importShims(moduleFolders: Readonly<Record<string, string>>): Tree {
  const shim = (folder: string): string => `import importlib.util, os, sys

folder = os.path.normpath(os.path.join(os.path.dirname(__file__), "../..", ${JSON.stringify(folder)}))
spec = importlib.util.spec_from_file_location(__name__, os.path.join(folder, "__init__.py"))
sys.modules[__name__] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(sys.modules[__name__])
`;
  const shims = Object.entries(moduleFolders);
  return new Map(shims.map(([name, folder]) => [`${IMPORT_SHIMS}/${name}.py`, textFile(shim(folder))]));
}

/** The dotted name of a file, given its path from the project's folder. */
export function moduleOfPath(path: string): string {
  return path.replace(/^src\/|\.py$/g, '').replaceAll('/', '.');
}
