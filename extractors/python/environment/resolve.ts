import { FeatcarveError } from '../../../base/errors.js';
import type { Runtime } from '../../../runtime/runtime.js';
import { hashTree, type Tree } from '../../../tree/tree.js';
import type { LockRequest } from '../../seam/language.js';
import type { PythonEnvironment, PythonOverrides, PythonSettings } from '../settings/schema.js';
import { contentKey, readResolved, writeResolved } from './cache.js';
import { readInstructions, readJobs } from './ci/instructions.js';
import { warningsOfBrokenCi } from './ci/yaml.js';
import { versionOfTag } from './install/build-version.js';
import { prepareToolchain, pythonIdentity } from './install/toolchain.js';
import { Venv } from './install/venv.js';
import { wishOfProject } from './interpreter/versions.js';
import { findPreparation } from './preparation.js';
import { type Choice, chooseProject, findMembers } from './project/members.js';
import { type PythonProject, readProject } from './project/project.js';
import { pinnedPythons } from './project/pythons.js';
import { describeSuite } from './pytest/suite.js';
import { trialInstall } from './trial-install.js';

/** Works out a project's environment with a throwaway install, once for each source and interpreter. */
export async function resolveEnvironment(
  runtime: Runtime,
  request: LockRequest<PythonSettings>,
): Promise<PythonEnvironment> {
  const { tree, name, day, overrides } = request;
  const members = findMembers(tree);
  const { project, others } = locateProject(tree, members, overrides);
  if (others.length > 0) {
    request.warn(
      `Tasks are drawn from the project in ${project.folder}. For those in ${others.join(', ')}, list the repository again with "subdir".`,
    );
  }
  for (const warning of warningsOfBrokenCi(tree)) request.warn(warning);
  const instructions = readInstructions(project, readJobs(tree));
  const suite = describeSuite(project, overrides.pytest_args, instructions);
  const preparation = await findPreparation(runtime, { ...request, project, instructions });
  const used = [...instructions.pythons, ...pinnedPythons(project)];
  const wish = wishOfProject(project, request.python ?? overrides.python, { used, day });
  const version = versionOfTag(request.tag);
  const toolchain = await prepareToolchain(runtime, {
    wish,
    overrides,
    services: preparation.services ?? [],
    source: tree,
    warn: (message) => request.warn(message),
  });

  const key = contentKey(
    hashTree(tree),
    name,
    version,
    day,
    overrides,
    pythonIdentity(toolchain),
    runtime.identity,
  );
  let resolved = await readResolved(key);
  if (!resolved) {
    const warnings = new Set<string>();
    const warn = (message: string): void => void warnings.add(message);
    const rehearsal = { project, members, suite, instructions, name, version, day, overrides, warn };
    const record = await runtime.trialInstall({
      platform: toolchain.platform,
      access: toolchain.access,
      steps: async (sandbox) => trialInstall(await Venv.create(sandbox, { ...toolchain, warn }), rehearsal),
    });
    resolved = { record, warnings: [...warnings] };
    await writeResolved(key, resolved);
  }
  for (const warning of resolved.warnings) request.warn(warning);
  return { ...resolved.record, settings: { ...resolved.record.settings, ...preparation } };
}

/** The user's `install` commands are written for the root, unless `subdir` says otherwise. */
function locateProject(
  tree: Tree,
  members: readonly PythonProject[],
  { subdir, install }: PythonOverrides,
): Choice {
  const choice =
    subdir !== undefined || install
      ? { project: readProject(tree, subdir), others: [] }
      : chooseProject(members);
  const { files, folder } = choice.project;
  if (files.some((path) => path.endsWith('.py'))) return choice;
  const where = folder === '.' ? 'The repository' : `The folder "${folder}"`;
  throw new FeatcarveError(`${where} has no Python files. featcarve needs a Python project with tests.`);
}
