import { posix } from 'node:path';
import { unique } from '../../../base/collections.js';
import { parentFolders } from '../../../tree/disk.js';
import type { TreeFile } from '../../../tree/tree.js';
import type { Submission } from '../../seam/grading.js';
import { screen } from '../../shared/grading/screen.js';
import { readProject } from '../environment/project/project.js';
import { findPytestConfig } from '../environment/pytest/config.js';

/** Bytecode can stand in for a protected file, metadata can announce a plugin, and a `.pth` file runs code. */
const LOADED_UNASKED =
  /\.(pyc|pth)$|([.-]dist-info|egg-info|\.egg|\.egg-link)(\/|$)|(^|\/)(\.?pytest\.(ini|toml)$|__pycache__(\/|$))/;
const START_UP_MODULES = ['conftest', 'sitecustomize', 'usercustomize', 'featcarve_probe'];
const SHARED_SETTINGS = ['pyproject.toml', 'setup.cfg', 'tox.ini'];
/** The sections of pytest and its plugins, and their keys where they are written with dots. */
const PYTEST_SETTINGS =
  /^[ \t]*\[[^\]\n]*pytest.*\n?(?:(?![ \t]*\[).+\n?|\n)*|^[ \t]*(?:tool\.)?pytest\w*\.\w.*/gm;

/** What steers one task's tests, as data. `export/grader/screen.py` applies the same. Paths are in lower case. */
export interface PythonRules {
  loaded_unasked: string;
  start_up_modules: string[];
  shared_settings: string[];
  pytest_settings: string;
  /** Protected modules and the folders above them. A new module of the same name would be loaded with the tests. */
  test_modules: string[];
  /** Folders without source, where any new module is an added test or a helper of one. */
  test_folders: string[];
  /** The folders on the import path, and the protected names in them. */
  roots: string[];
  top_level: string[];
}

interface ImportPath {
  /** The folder that pytest starts in. */
  cwd: string;
  /** Costs a process, and so is only asked for a new top-level module. */
  installed(): Promise<ReadonlySet<string>>;
}

export function findSteering(submission: Submission, { cwd, installed }: ImportPath): Promise<string[]> {
  const rules = describeRules(submission, cwd);
  return screen(submission, {
    loadedUnasked: [LOADED_UNASKED],
    sharedSettings: SHARED_SETTINGS,
    readSection,
    async steers(path, file, isNew) {
      const module = moduleAt(path, file);
      if (module === undefined) return false;
      const name = posix.basename(module);
      if (START_UP_MODULES.includes(name)) return true;
      if (!isNew) return false;
      if (rules.test_modules.includes(module)) return true;
      if (parentFolders(module).some((folder) => rules.test_folders.includes(folder))) return true;
      return (
        rules.roots.includes(posix.dirname(module)) &&
        (rules.top_level.includes(name) || (await installed()).has(name))
      );
    },
  });
}

/** Plugins read the file, so one that cannot be parsed would stop them. */
function readSection(name: string, { bytes }: TreeFile): string | undefined {
  if (name.endsWith('.toml')) findPytestConfig(readProject(new Map([[name, { bytes, mode: 'file' }]])));
  const text = bytes.toString('latin1').replaceAll('\r', '');
  return text
    .match(PYTEST_SETTINGS)
    ?.map((section) => section.trim())
    .join('\n');
}

/** The path by which a file is imported: `a/b` for `a/b.py`, `a/b.abi3.so` and `a/b/__init__.py`. */
function moduleAt(path: string, file?: TreeFile | null): string | undefined {
  const stem = /^(.*?)(\.py|(\.[^./]+)?\.(so|pyd))$/s.exec(path)?.[1];
  // A link may lead to a package.
  if (stem === undefined) return file?.mode === 'symlink' ? path : undefined;
  return posix.basename(stem) === '__init__' ? posix.dirname(stem) : stem;
}

export function describeRules(
  { task, solved }: Pick<Submission, 'task' | 'solved'>,
  cwd: string,
): PythonRules {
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
    loaded_unasked: LOADED_UNASKED.source,
    start_up_modules: START_UP_MODULES,
    shared_settings: SHARED_SETTINGS,
    pytest_settings: PYTEST_SETTINGS.source,
    test_modules: unique(['.', ...folders, ...[...tests].flatMap((path) => moduleAt(path) ?? [])]),
    test_folders: unique(folders.filter((folder) => !withSource.has(folder))),
    roots: unique(lower(['.', cwd, ...task.import_roots, ...outermost.map((unit) => posix.dirname(unit))])),
    top_level: unique(outermost.map((unit) => posix.basename(unit))),
  };
}
