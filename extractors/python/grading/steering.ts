import { posix } from 'node:path';
import { parentFolders } from '../../../tree/disk.js';
import type { TreeFile } from '../../../tree/tree.js';
import type { Submission } from '../../seam/grading.js';
import { screen } from '../../shared/grading/screen.js';
import { readProject } from '../environment/project/project.js';
import { findPytestConfig } from '../environment/pytest/config.js';

// The exported grader gets these two in its grading spec.

/** Bytecode can stand in for a protected file, metadata can announce a plugin, and a `.pth` file runs code. */
export const LOADED_UNASKED = /\.(pyc|pth)$|([.-]dist-info|egg-info|\.egg|\.egg-link)(\/|$)/;
export const START_UP_MODULES = ['conftest', 'sitecustomize', 'usercustomize', 'featcarve_probe'];

interface ImportPath {
  /** The folder that pytest starts in. */
  cwd: string;
  /** Costs a process, and so is only asked for a new top-level module. */
  installed(): Promise<ReadonlySet<string>>;
}

export function findSteering(submission: Submission, { cwd, installed }: ImportPath): Promise<string[]> {
  const tests = describeTests(submission);
  const roots = ['.', cwd, ...submission.task.import_roots, ...tests.roots].map((path) => path.toLowerCase());
  return screen(submission, {
    loadedUnasked: [LOADED_UNASKED, /(^|\/)(\.?pytest\.(ini|toml)$|__pycache__(\/|$))/],
    sharedSettings: ['pyproject.toml', 'setup.cfg', 'tox.ini'],
    readSection: (name, file) => findPytestConfig(readProject(new Map([[name, file]])))?.values,
    async steers(path, file, isNew) {
      const module = moduleAt(path, file);
      if (module === undefined) return false;
      const name = posix.basename(module);
      if (START_UP_MODULES.includes(name)) return true;
      if (!isNew) return false;
      if (tests.modules.has(module)) return true;
      if (parentFolders(module).some((folder) => tests.ownFolders.has(folder))) return true;
      return (
        roots.includes(posix.dirname(module)) && (tests.topLevel.has(name) || (await installed()).has(name))
      );
    },
  });
}

/** The path by which a file is imported: `a/b` for `a/b.py`, `a/b.abi3.so` and `a/b/__init__.py`. */
function moduleAt(path: string, file?: TreeFile | null): string | undefined {
  const stem = /^(.*?)(\.py|(\.[^./]+)?\.(so|pyd))$/s.exec(path)?.[1];
  // A link may lead to a package.
  if (stem === undefined) return file?.mode === 'symlink' ? path : undefined;
  return posix.basename(stem) === '__init__' ? posix.dirname(stem) : stem;
}

interface TestLayout {
  /** Protected modules and the folders above them. A new module of the same name would be loaded with the tests. */
  modules: Set<string>;
  /** Folders without source, where any new module is an added test or a helper of one. */
  ownFolders: Set<string>;
  /** The folders that pytest puts on the path for the tests' sake, and the protected names in them. */
  roots: string[];
  topLevel: Set<string>;
}

function describeTests({ task, solved }: Submission): TestLayout {
  const lower = (paths: Iterable<string>): string[] => [...paths].map((path) => path.toLowerCase());
  const all = new Set(lower(solved.keys()).filter((path) => path.endsWith('.py')));
  const tests = new Set(lower(task.protected).filter((path) => all.has(path)));
  const withSource = new Set([...all].filter((path) => !tests.has(path)).flatMap(parentFolders));
  const folders = [...tests].flatMap(parentFolders);
  const outermost = [...tests].map((path) => {
    let unit = moduleAt(path) ?? path;
    while (unit.includes('/') && all.has(`${posix.dirname(unit)}/__init__.py`)) unit = posix.dirname(unit);
    return unit;
  });
  return {
    modules: new Set(['.', ...folders, ...[...tests].flatMap((path) => moduleAt(path) ?? [])]),
    ownFolders: new Set(folders.filter((folder) => !withSource.has(folder))),
    roots: outermost.map((unit) => posix.dirname(unit)),
    topLevel: new Set(outermost.map((unit) => posix.basename(unit))),
  };
}
