import { existsSync } from 'node:fs';
import { z } from 'zod';
import { fingerprint } from '../../../base/fingerprint.js';
import type { Environment, Runtime } from '../../../runtime/runtime.js';
import { hashTree, nestTree } from '../../../tree/tree.js';
import type { OpenRequest } from '../../seam/language.js';
import { requireSuccess } from '../../shared/services/command-result.js';
import {
  type Installation,
  type InstalledPackages,
  PACKAGES_FILE,
  withInstalledLink,
} from '../sandbox/installation.js';
import type { TypeScriptEnvironment } from '../settings/schema.js';
import { installFolder } from './install/script.js';
import { installerIn, prepareToolchain } from './install/toolchain.js';

const packagesSchema = z.object({
  entries: z.array(z.string()),
  own: z.record(z.string(), z.string()),
  versions: z.record(z.string(), z.string()),
  node: z.string(),
});

/** The environment that a record describes: exactly its lock, and nothing of the project's code. */
export async function openEnvironment(
  runtime: Runtime,
  record: TypeScriptEnvironment,
  { source, warn }: OpenRequest,
): Promise<{ installation: Installation; key: string }> {
  const { node, overrides, installer } = record.settings;
  const files = await installFolder(record, source);
  // A path is of the machine that locked it, and the dataset may have moved since.
  const isUsable = runtime.kind === 'local' && overrides.node && existsSync(overrides.node);
  const demanded = isUsable ? overrides.node : undefined;
  const toolchain = await prepareToolchain(runtime, { majors: [Number(node)], demanded }, overrides, {
    files,
    warn,
  });
  const { platform, access } = toolchain;
  const key = fingerprint(runtime.identity, toolchain.node, platform, hashTree(files));
  const environment = await runtime.provide(key, {
    platform,
    access,
    async steps(sandbox) {
      const shell = installerIn(sandbox, toolchain);
      await sandbox.write(nestTree('install', files));
      shell.check(
        await shell.run(['sh', 'install.sh', sandbox.prefix], { cwd: 'install' }),
        overrides.install
          ? 'The install commands failed'
          : `${installer.name} could not install the locked packages`,
        overrides.install
          ? 'Correct the "install" override.'
          : 'Check that your registry has them. Leave one out with "without" in repos.yaml.',
      );
      return undefined;
    },
  });
  const packages = await readPackages(environment);
  if (!packages.node.startsWith(`${node}.`))
    warn(
      `The environment was locked on Node.js ${node}, and runs on ${packages.node} here. Some tests may differ.`,
    );
  return { installation: { environment: withInstalledLink(environment), record, packages }, key };
}

function readPackages(environment: Environment): Promise<InstalledPackages> {
  return environment.withSandbox({ shared: true }, async (sandbox) => {
    const argv = ['sh', '-ec', 'mkdir out; cp "$1" out', 'sh', `${sandbox.prefix}/${PACKAGES_FILE}`];
    requireSuccess(
      await sandbox.run({ argv, cwd: '.' }),
      'The environment is damaged; "featcarve clean" removes it',
    );
    return packagesSchema.parse(JSON.parse(`${(await sandbox.read('out')).get(PACKAGES_FILE)?.bytes}`));
  });
}
