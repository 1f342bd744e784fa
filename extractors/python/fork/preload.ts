import { posix } from 'node:path';
import { unique } from '../../../base/collections.js';
import type { Tree } from '../../../tree/tree.js';
import { isWithin, joinPath, readText } from '../../shared/config/files.js';
import { neededNames } from '../environment/project/imports.js';
import { findTestFiles } from '../environment/pytest/test-files.js';
import type { PythonEnvironment } from '../settings/schema.js';

/** What to load before forking. It follows from the source alone, so every run starts alike. */
export interface Preload {
  /** Whole names, which may end in a function or a class. */
  modules: string[];
  /** Whether to load pytest's plugins too. */
  plugins: boolean;
  /** The project's own top-level modules. A package that looks for one of them is not loaded. */
  project: string[];
}

/** pytest, and what it imports only once it runs. */
const RUNNER = ['pytest', 'pdb', 'unittest'];

/** Code that prepares for imports, and so must run before them. Django reads its variable late. */
const PREPARES =
  /\b(monkey_patch|patch_all|load_dotenv|putenv)\(|\bsys\.modules\[[^\]]+\] *=[^=]|\benviron(\.setdefault\(|\.update\(|\[(?=[^\]]+\] *=[^=]))(?!\s*["']DJANGO_SETTINGS_MODULE)/;
const SETS_VARIABLES = /^pytest[-_](env|dotenv)==/im;
const DEFINITION = /^(async def|def) (?!pytest_).*\n(\n|[ \t)].*\n)*/gm;
const CLASS = /^class .*\n(\n|[ \t)].*\n)*/gm;

export function planPreload(source: Tree, { settings, lock }: PythonEnvironment, probe: Tree): Preload {
  const ours = [...RUNNER, ...probeModules(probe)];
  const { paths, cwd, ini } = settings.pytest;
  const code = [...source.keys()].filter((path) => path.endsWith('.py'));
  const { tests } = findTestFiles(source, paths, ini.python_files?.trim().split(/\s+/));
  const isAboveTests = (path: string): boolean => tests.some((test) => isWithin(posix.dirname(path), test));
  const conftests = code.filter((path) => posix.basename(path) === 'conftest.py' && isAboveTests(path));
  const suite = [...conftests, ...tests];

  const isPackage = (folder: string): boolean => source.has(joinPath(folder, '__init__.py'));
  const testFolders = suite.map((path) => posix.dirname(path)).filter((folder) => !isPackage(folder));
  const roots = unique([...settings.import_roots, cwd, ...testFolders]);
  const project = unique([
    ...Object.keys(settings.module_folders ?? {}),
    ...roots.flatMap((root) => modulesIn(root, code)),
  ]);

  const loadedEarly = [...suite, ...code.filter((path) => isPackage(posix.dirname(path)))];
  const prepares = (path: string): boolean =>
    PREPARES.test(`${readText(source, path)}\n`.replace(DEFINITION, '').replace(CLASS, ''));
  // Where pytest is the project, it loads after its plugins would have, and warns that it is too late for them.
  if (project.includes('pytest') || SETS_VARIABLES.test(lock) || loadedEarly.some(prepares))
    return { modules: ours, plugins: false, project };
  return { modules: [...ours, ...[...neededNames(source, suite, roots)].sort()], plugins: true, project };
}

/** All but the script that child interpreters run. */
function probeModules(probe: Tree): string[] {
  return [...probe.keys()]
    .map((path) => path.replace(/^[^/]+\/|(\/__init__)?\.py$/g, '').replaceAll('/', '.'))
    .filter((module) => !module.endsWith('.startup'))
    .sort();
}

function modulesIn(root: string, code: readonly string[]): string[] {
  return code
    .filter((path) => isWithin(root, path))
    .flatMap((path) => /^(\w+)(\.py|\/__init__\.py)$/.exec(posix.relative(root, path))?.[1] ?? []);
}
