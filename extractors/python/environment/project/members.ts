import { posix } from 'node:path';
import picomatch from 'picomatch';
import { unique } from '../../../../base/collections.js';
import { FeatcarveError } from '../../../../base/errors.js';
import type { Tree } from '../../../../tree/tree.js';
import { joinPath } from '../../../shared/config/files.js';
import { listAt, stringAt, stringsAt } from '../../../shared/config/values.js';
import { hatchEnvironments, type PythonProject, readProject } from './project.js';

const MANIFEST = /^(pyproject\.toml|setup\.(py|cfg)|Pipfile|requirements([-_.]\w+)?\.txt)$/;
/** A manifest in one of these folders belongs to test data or a sample. */
const NOT_A_PROJECT =
  /(^|\/)(\.[^/]+|tests?|testing|test_?data|fixtures|e2e|docs?|examples?|samples?|demos?|bench(marks?)?|templates?|_?vendor(ed)?|third[-_]party|node_modules|[^/]*\{\{[^/]*)(\/|$)/;
const MAX_DEPTH = 4;

/** The projects of a repository: its root, those that its workspace lists, and the folders that look like one. */
export function findMembers(tree: Tree): PythonProject[] {
  const root = readProject(tree);
  const isListed = picomatch(listedMembers(root).map((glob) => joinPath(glob)));
  const folders = [...tree.keys()]
    .filter((path) => MANIFEST.test(posix.basename(path)))
    .map((path) => posix.dirname(path))
    .filter((folder) => folder !== '.')
    .filter(
      (folder) => isListed(folder) || (!NOT_A_PROJECT.test(folder) && folder.split('/').length <= MAX_DEPTH),
    );
  const others = unique(folders.sort()).flatMap((folder) => readIfValid(tree, folder) ?? []);
  return [root, ...others.filter(({ files }) => files.some((path) => path.endsWith('.py')))];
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
export function readIfValid(tree: Tree, folder: string): PythonProject | undefined {
  try {
    return readProject(tree, folder);
  } catch (error) {
    if (!(error instanceof FeatcarveError)) throw error;
  }
}
