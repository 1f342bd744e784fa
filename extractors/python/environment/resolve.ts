import type { EnvironmentRecord } from '../../../dataset/repository.js';
import { FeatcarveError } from '../../../errors.js';
import type { Runtime } from '../../../runtime/runtime.js';
import { hashTree } from '../../../tree/tree.js';
import type { EnvironmentRequest } from '../../extractor.js';
import { contentKey, readResolved, writeResolved } from './cache.js';
import { versionOfTag } from './install/build-version.js';
import { prepareToolchain, pythonIdentity } from './install/toolchain.js';
import { Venv } from './install/venv.js';
import { wishOfProject } from './interpreter/versions.js';
import { readProject } from './project/project.js';
import { describeSuite } from './pytest/suite.js';
import { rehearse } from './rehearse.js';

/** Works out a project's environment with a throwaway install, once for each source and interpreter. */
export async function resolveEnvironment(
  runtime: Runtime,
  request: EnvironmentRequest,
): Promise<EnvironmentRecord> {
  const { tree, name, overrides } = request;
  const project = readProject(tree, overrides.subdir);
  if (!project.files.some((path) => path.endsWith('.py'))) {
    const where = project.folder === '.' ? 'The repository' : `The folder "${project.folder}"`;
    throw new FeatcarveError(`${where} has no Python files. featcarve needs a Python project with tests.`);
  }
  const suite = describeSuite(project, overrides.pytest_args);
  const wish = wishOfProject(project, request.python ?? overrides.python);
  const version = versionOfTag(request.tag);
  const toolchain = await prepareToolchain(runtime, {
    wish,
    overrides,
    source: tree,
    warn: (message) => request.warn(message),
  });

  const key = contentKey(
    hashTree(tree),
    name,
    version,
    overrides,
    pythonIdentity(toolchain),
    runtime.identity,
  );
  let resolved = await readResolved(key);
  if (!resolved) {
    const warnings: string[] = [];
    const warn = (message: string): void => void warnings.push(message);
    const record = await runtime.rehearse({
      platform: toolchain.platform,
      access: toolchain.access,
      steps: async (sandbox) =>
        rehearse(await Venv.create(sandbox, { ...toolchain, warn }), {
          project,
          suite,
          name,
          version,
          overrides,
          warn,
        }),
    });
    resolved = { record, warnings };
    await writeResolved(key, resolved);
  }
  for (const warning of resolved.warnings) request.warn(warning);
  return resolved.record;
}
