import type { Runtime } from '../../../runtime/runtime.js';
import { hashTree } from '../../../tree/tree.js';
import type { LockRequest } from '../../seam/language.js';
import { readCi } from '../../shared/ci/project-ci.js';
import { warningsOfBrokenCi } from '../../shared/ci/yaml.js';
import { lockOnce } from '../../shared/environment/lock-cache.js';
import { findTestSetup } from '../../shared/environment/test-setup.js';
import type { PythonEnvironment, PythonSettings } from '../settings/schema.js';
import { pythonCi } from './ci/conventions.js';
import { versionOfTag } from './install/build-version.js';
import { cacheKey, prepareToolchain } from './install/toolchain.js';
import { Virtualenv } from './install/venv.js';
import { preferenceOfProject, pythonsUsed } from './interpreter/versions.js';
import { locateProject } from './locate-project.js';
import { findMembers } from './project/members.js';
import { describeSuite } from './pytest/suite.js';
import { trialInstall } from './trial-install.js';

/** Works out a project's environment with a throwaway install, once for each source and interpreter. */
export async function resolveEnvironment(
  runtime: Runtime,
  request: LockRequest<PythonSettings>,
): Promise<PythonEnvironment> {
  const { tree, name, day, overrides, warn } = request;
  const members = findMembers(tree);
  const project = locateProject(tree, members, overrides, warn);
  for (const warning of warningsOfBrokenCi(tree)) warn(warning);
  const ci = readCi(project, pythonCi);
  const suite = describeSuite(project, ci, overrides.pytest_args);
  const setup = findTestSetup(runtime, project, ci, pythonCi, request);
  const used = pythonsUsed(project, ci.versions);
  const preference = preferenceOfProject(project, request.python ?? overrides.python, { used, day });
  const settings = { ...setup, overrides };
  const toolchain = await prepareToolchain(runtime, preference, settings, { source: tree, warn });

  const version = versionOfTag(request.tag);
  const key = cacheKey(toolchain, hashTree(tree), name, version, day, overrides, runtime.identity);
  const record = await lockOnce(key, warn, (warn) => {
    const trial = { ...request, project, members, suite, ci, version, warn };
    return runtime.trialInstall({
      platform: toolchain.platform,
      access: toolchain.access,
      steps: async (sandbox) => trialInstall(await Virtualenv.create(sandbox, { ...toolchain, warn }), trial),
    });
  });
  return { ...record, settings: { ...record.settings, ...setup } };
}
