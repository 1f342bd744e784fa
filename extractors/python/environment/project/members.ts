import { posix } from 'node:path';
import picomatch from 'picomatch';
import { groupBy, unique } from '../../../../base/collections.js';
import { FeatcarveError } from '../../../../base/errors.js';
import type { Tree } from '../../../../tree/tree.js';
import { findPytestConfig } from '../pytest/config.js';
import {
  hatchEnvironments,
  isWithin,
  joinPath,
  type PythonProject,
  packagingOf,
  readProject,
} from './project.js';
import { listAt, stringAt, stringsAt } from './toml.js';

const MANIFEST = /^(pyproject\.toml|setup\.(py|cfg)|Pipfile|requirements([-_.]\w+)?\.txt)$/;
/** What lies here is data or a sample, whatever it calls itself. */
const ASIDE =
  /(^|\/)(\.[^/]+|tests?|testing|test_?data|fixtures|e2e|docs?|examples?|samples?|demos?|bench(marks?)?|templates?|_?vendor(ed)?|third[-_]party|node_modules|[^/]*\{\{[^/]*)(\/|$)/;
const TEST_FILE = /(^|\/)(test[^/]*|[^/]*_tests?)\.py$/;
const MAX_DEPTH = 4;

/** The projects of a repository: its root, those that its workspace lists, and the folders that look like one. */
export function findMembers(tree: Tree): PythonProject[] {
  const root = readProject(tree);
  const isListed = picomatch(listedMembers(root).map((glob) => joinPath(glob)));
  const folders = [...tree.keys()]
    .filter((path) => MANIFEST.test(posix.basename(path)))
    .map((path) => posix.dirname(path))
    .filter((folder) => folder !== '.')
    .filter((folder) => isListed(folder) || (!ASIDE.test(folder) && folder.split('/').length <= MAX_DEPTH));
  const others = unique(folders.sort()).flatMap((folder) => readIfSound(tree, folder) ?? []);
  return [root, ...others.filter(({ files }) => files.some((path) => path.endsWith('.py')))];
}

export interface Choice {
  project: PythonProject;
  /** The folders of the other projects that have tests, which this one's do not include. */
  others: string[];
}

/** The root, if the tests are its own. Otherwise the project that has the most. */
export function chooseProject([root, ...rest]: readonly PythonProject[]): Choice {
  if (!root) throw new Error('A repository has a root.');
  const ownerOf = (path: string): PythonProject =>
    rest.findLast(({ folder }) => isWithin(folder, path)) ?? root;
  const isSample = (path: string): boolean => /(^|\/)(docs?|examples?|scripts|\.[^/]+)\//.test(path);
  const tests = groupBy(
    root.files.filter((path) => TEST_FILE.test(path) && !isSample(path)),
    ownerOf,
  );
  const count = (project: PythonProject): number => tests.get(project)?.length ?? 0;
  const config = findPytestConfig(root);
  const isRootTested = config?.values.has('testpaths') || (count(root) > 0 && packagingOf(root) !== 'none');
  const [best = root, ...others] = [...tests.keys()].sort(
    (a, b) => count(b) - count(a) || Number(b === root) - Number(a === root),
  );
  if (isRootTested || best === root) return { project: root, others: [] };
  const folders = others.map(({ folder }) => folder);
  return {
    project: best,
    others: folders.filter((folder) => folder !== '.' && !isWithin(best.folder, folder)),
  };
}

/** The globs with which uv, Hatch and Rye list a workspace's projects. */
export function listedMembers(root: PythonProject): string[] {
  const { tool } = root.pyproject;
  return [
    ...['uv', 'rye'].flatMap((name) => stringsAt(tool, name, 'workspace', 'members')),
    ...hatchEnvironments(root)
      .flatMap(([, environment]) => listAt(environment, 'workspace', 'members'))
      .flatMap((member) => stringAt(member) ?? stringAt(member, 'path') ?? []),
  ];
}

/** Another project's broken file must not stop this one. */
export function readIfSound(tree: Tree, folder: string): PythonProject | undefined {
  try {
    return readProject(tree, folder);
  } catch (error) {
    if (!(error instanceof FeatcarveError)) throw error;
  }
}
