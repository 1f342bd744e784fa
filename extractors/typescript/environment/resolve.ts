import { posix } from 'node:path';
import semver from 'semver';
import { fingerprint } from '../../../base/fingerprint.js';
import type { Runtime } from '../../../runtime/runtime.js';
import { hashTree, type Tree } from '../../../tree/tree.js';
import { ProjectError } from '../../seam/cure.js';
import type { LockRequest } from '../../seam/language.js';
import { CHECKOUT, isKnown } from '../../shared/ci/job.js';
import { readCi } from '../../shared/ci/project-ci.js';
import { testVariables } from '../../shared/ci/variables.js';
import { warningsOfBrokenCi } from '../../shared/ci/yaml.js';
import { isWithin } from '../../shared/config/files.js';
import { stringAt } from '../../shared/config/values.js';
import { lockOnce } from '../../shared/environment/lock-cache.js';
import type { TypeScriptEnvironment, TypeScriptSettings } from '../settings/schema.js';
import { HOW_TO_GET_NODE } from './install/download-node.js';
import { installInputs } from './install/inputs.js';
import { lockPackages } from './install/lock.js';
import { chooseInstaller } from './install/managers.js';
import { type NodePreference, preferenceOfProject } from './install/node.js';
import { installerIn, prepareToolchain } from './install/toolchain.js';
import { readManifest } from './project/manifest.js';
import { installRootOf, ownPackages } from './project/workspaces.js';
import { nodeCi } from './scripts/conventions.js';
import { findBuild } from './suite/build.js';
import { findSuite } from './suite/find.js';

/** Raise it when the same project would be locked differently. */
const REVISION = 2;

const SCRIPT_VARIABLE = /^(NODE_(?!OPTIONS$|V8_COVERAGE$)\w+|LANG|LC_\w+|CI|TERM|COLUMNS|\w*COLORS?)$/;

type Request = LockRequest<TypeScriptSettings>;

/** Works out a project's environment. One without a runner that we can drive is refused before any install. */
export async function resolveEnvironment(runtime: Runtime, request: Request): Promise<TypeScriptEnvironment> {
  const { tree, day, overrides, warn } = request;
  const { settings, preference } = readProject(request);
  const toolchain = await prepareToolchain(runtime, preference, overrides, {
    files: installInputs(tree, settings, undefined),
    warn,
  });
  const { platform, access } = toolchain;
  const key = fingerprint(
    REVISION,
    runtime.identity,
    toolchain.node ?? platform.image,
    hashTree(tree),
    settings,
    day,
  );
  const { node, installer, lock } = await lockOnce(key, warn, (warn) => {
    const job = { tree, settings, day, registry: access.env.npm_config_registry, warn };
    return runtime.trialInstall({
      platform,
      access,
      steps: (sandbox) => lockPackages(installerIn(sandbox, toolchain), job),
    });
  });
  if (preference.range && !preference.demanded && !semver.satisfies(node, preference.range))
    warn(
      `The project asks for Node.js ${preference.range}, and gets ${node}, so tests that need another are left out. ${runtime.kind === 'local' ? HOW_TO_GET_NODE : 'Use a base image that has it.'}`,
    );
  return {
    settings: { ...settings, node: String(semver.major(node)), installer },
    lock,
    generated: new Map(),
  };
}

/** All that the repository's files say. */
export function readProject({ tree, name, tag, day, overrides, warn }: Request): {
  settings: TypeScriptSettings;
  preference: NodePreference;
} {
  if (overrides.services?.length)
    throw new ProjectError('featcarve cannot start servers for a TypeScript project yet.', {
      advice: 'Take "services" out of its entry. The tests that need a server are then left out.',
    });
  const found = findSuite(tree, overrides, warn);
  const { folder, suite, command } = found;
  for (const warning of warningsOfBrokenCi(tree)) warn(warning);
  const project = { tree, folder, files: filesWithin(tree, folder) };
  const ci = readCi(project, nodeCi);
  // The script's own variables win over those of CI, whose first call may be another than ours.
  const ofCi = Object.entries(ci.test?.variables ?? {}).filter(
    ([name]) => !found.before.some(({ variables }) => name in variables),
  );
  const test = { ...command, variables: { ...Object.fromEntries(ofCi), ...command.variables } };
  // Of these, CI's may be for its own tools. The script's are for the tests.
  const own = Object.entries({ NODE_ENV: test.variables.NODE_ENV, ...command.variables }).filter(
    (pair): pair is [string, string] =>
      SCRIPT_VARIABLE.test(pair[0]) && pair[1] !== undefined && isKnown(pair[1]),
  );
  const checkout = posix.relative(suite.cwd, '.') || '.';
  const variables = {
    ...testVariables({ ...project, folder: suite.cwd }, { ...ci, test }, [], nodeCi),
    ...Object.fromEntries(own.map(([name, value]) => [name, value.replaceAll(CHECKOUT, checkout)])),
  };
  const root = installRootOf(tree, folder);
  const packages = ownPackages(tree, root);
  const manifest = readManifest(tree, folder);
  const version = stringAt(manifest, 'version') ?? semver.coerce(tag)?.version ?? '0.0.0';
  const preference = preferenceOfProject(tree, folder, { inCi: ci.versions, day, demanded: overrides.node });
  return {
    settings: {
      format: 1,
      language: 'typescript',
      project: { name: stringAt(manifest, 'name') ?? name, version },
      import_roots: [folder],
      ...(Object.keys(variables).length > 0 && { variables }),
      node: String(preference.majors[0]),
      installer: chooseInstaller(tree, root),
      packages,
      suite,
      build: [...(overrides.setup ?? []), ...(overrides.build ?? findBuild(tree, found, packages))],
      overrides,
    },
    preference,
  };
}

function filesWithin(tree: Tree, folder: string): string[] {
  return [...tree.keys()].filter((path) => isWithin(folder, path)).sort();
}
