import { groupBy } from '../../../base/collections.js';
import { FeatcarveError } from '../../../base/errors.js';
import type { Tree } from '../../../tree/tree.js';
import { isWithin } from '../../shared/config/files.js';
import type { Warn } from '../../shared/environment/lock-cache.js';
import type { PythonOverrides } from '../settings/schema.js';
import { type PythonProject, packagingOf, readProject } from './project/project.js';
import { findPytestConfig } from './pytest/config.js';

const TEST_FILE = /(^|\/)(test[^/]*|[^/]*_tests?)\.py$/;

/** The project whose tests the tasks are drawn from. */
export function locateProject(
  tree: Tree,
  members: readonly PythonProject[],
  { subdir, install }: PythonOverrides,
  warn: Warn,
): PythonProject {
  // The user's `install` commands are written for the root, unless `subdir` says otherwise.
  const project = subdir !== undefined || install ? readProject(tree, subdir) : chooseProject(members, warn);
  if (project.files.some((path) => path.endsWith('.py'))) return project;
  const where = project.folder === '.' ? 'The repository' : `The folder "${project.folder}"`;
  throw new FeatcarveError(`${where} has no Python files. featcarve needs a Python project with tests.`);
}

/** The root, if the tests are its own. Otherwise the project that has the most. */
function chooseProject([root, ...rest]: readonly PythonProject[], warn: Warn): PythonProject {
  if (!root) throw new Error('A repository has a root.');
  const ownerOf = (path: string): PythonProject =>
    rest.findLast(({ folder }) => isWithin(folder, path)) ?? root;
  const isSample = (path: string): boolean => /(^|\/)(docs?|examples?|scripts|\.[^/]+)\//.test(path);
  const testFiles = root.files.filter((path) => TEST_FILE.test(path) && !isSample(path));
  const tests = groupBy(testFiles, ownerOf);
  const count = (project: PythonProject): number => tests.get(project)?.length ?? 0;
  const config = findPytestConfig(root);
  const isRootTested = config?.values.has('testpaths') || (count(root) > 0 && packagingOf(root) !== 'none');
  const [best = root, ...others] = [...tests.keys()].sort(
    (a, b) => count(b) - count(a) || Number(b === root) - Number(a === root),
  );
  if (isRootTested || best === root) return root;
  const untested = others
    .map(({ folder }) => folder)
    .filter((folder) => folder !== '.' && !isWithin(best.folder, folder));
  if (untested.length > 0)
    warn(
      `Tasks are drawn from the project in ${best.folder}. For those in ${untested.join(', ')}, list the repository again with "subdir".`,
    );
  return best;
}
