import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { FeatcarveError } from '../../../base/errors.js';
import { parentFolders } from '../../../tree/disk.js';
import type { TreeFile } from '../../../tree/tree.js';
import type { Submission } from '../../seam/grading.js';
import { readProject } from '../environment/project/project.js';
import { findPytestConfig } from '../environment/pytest/config.js';

// Names are compared in lower case, as some file systems do.

/** What pytest or the interpreter loads without being asked to. */
const LOADED_UNASKED = [
  /(^|\/)\.?pytest\.(ini|toml)$/,
  // Bytecode can stand in for a protected file, and metadata can announce a plugin.
  /(^|\/)__pycache__(\/|$)|\.pyc$/,
  /([.-]dist-info|egg-info|\.egg|\.egg-link)(\/|$)/,
  /\.pth$/,
];
const START_UP_MODULES = new Set(['sitecustomize', 'usercustomize', 'featcarve_probe']);
const SHARED_SETTINGS = new Set(['pyproject.toml', 'setup.cfg', 'tox.ini']);

export interface Surroundings {
  /** The folder that pytest starts in. */
  cwd: string;
  /** Costs a process, and so is only asked for a new top-level module. */
  installed(): Promise<ReadonlySet<string>>;
}

export async function findSteering(
  submission: Submission,
  { cwd, installed }: Surroundings,
): Promise<string[]> {
  const { task, before, solved, edits } = submission;
  const tests = describeTests(submission);
  const onPath = new Set(['.', cwd, ...task.import_roots, ...tests.roots].map((path) => path.toLowerCase()));

  async function steers(path: string, file: TreeFile | null): Promise<boolean> {
    // What the reference solution writes, any solution may.
    if (solved.get(path) && !isDeepStrictEqual(solved.get(path), before.get(path))) return false;
    const lower = path.toLowerCase();
    if (LOADED_UNASKED.some((pattern) => pattern.test(lower))) return true;
    if (SHARED_SETTINGS.has(posix.basename(lower))) return changesSettings(path, before.get(path), file);

    const module = moduleAt(lower, file);
    if (module === undefined) return false;
    const name = posix.basename(module);
    if (name === 'conftest' || START_UP_MODULES.has(name)) return true;
    if (before.has(path)) return false;
    if (tests.modules.has(module)) return true;
    if (parentFolders(module).some((folder) => tests.ownFolders.has(folder))) return true;
    return onPath.has(posix.dirname(module)) && (tests.topLevel.has(name) || (await installed()).has(name));
  }

  const steering: string[] = [];
  for (const [path, file] of edits) if (await steers(path, file)) steering.push(path);
  return steering;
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

/** These files have other uses, so an edit that leaves pytest's own section alone stands. */
function changesSettings(path: string, before: TreeFile | undefined, after: TreeFile | null): boolean {
  const read = (file: TreeFile | null | undefined): unknown => {
    const tree = new Map(file ? [[posix.basename(path).toLowerCase(), file]] : []);
    try {
      return findPytestConfig(readProject(tree))?.values;
    } catch (error) {
      if (error instanceof FeatcarveError) return 'unreadable';
      throw error;
    }
  };
  return !isDeepStrictEqual(read(before), read(after));
}
