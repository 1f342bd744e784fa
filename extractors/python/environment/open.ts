import { z } from 'zod';
import type { Environment, Runtime } from '../../../runtime/runtime.js';
import { hashTree } from '../../../tree/tree.js';
import type { OpenRequest } from '../../seam/language.js';
import type { PythonEnvironment } from '../settings/schema.js';
import { buildVariables } from './install/build-version.js';
import { finishRequest } from './install/inventory.js';
import { cacheKey, prepareToolchain } from './install/toolchain.js';
import { Virtualenv } from './install/venv.js';
import { preferenceOfLock } from './interpreter/versions.js';

/** The environment that a record describes: exactly its lock, and the project's metadata without its code. */
export async function openEnvironment(
  runtime: Runtime,
  record: PythonEnvironment,
  request: OpenRequest,
): Promise<{ environment: Environment; key: string }> {
  const { python, project, siblings, overrides } = record.settings;
  const preference = preferenceOfLock(python, request.python);
  const toolchain = await prepareToolchain(runtime, preference, record.settings, request);
  const source = installNeedsSource(record) ? request.source : undefined;
  const key = cacheKey(
    toolchain,
    toolchain.platform,
    record.lock,
    Object.keys(project.metadata).length > 0 && [project.name, project.version, project.metadata],
    siblings,
    overrides.env,
    source && [hashTree(source), overrides.install, overrides.subdir],
  );
  const environment = await runtime.provide(key, {
    platform: toolchain.platform,
    access: toolchain.access,
    async steps(sandbox) {
      const venv = await Virtualenv.create(sandbox, toolchain);
      if (source) await venv.addSource(source);
      await installLock(venv, record);
      await venv.script('finish_environment.py', finishRequest(record), z.null());
      return { emptiedPaths: venv.interpreter.packages };
    },
  });
  return { environment, key };
}

/** Whether the user's `install` commands or an archive in the repository make the install read the source. */
export function installNeedsSource({ settings, lock }: PythonEnvironment): boolean {
  return settings.overrides.install !== undefined || /^\.\//m.test(lock);
}

async function installLock(venv: Virtualenv, { lock, settings }: PythonEnvironment): Promise<void> {
  await venv.writeLines('requirements.lock', [lock.replace(/^\.\//gm, './source/')]);
  const install = (): ReturnType<Virtualenv['install']> =>
    venv.install(['--no-deps', '-r', 'requirements.lock'], { compile: true });
  if (settings.overrides.install) {
    // The commands should find the locked versions in place. This try may fail, if only they can install one.
    await install();
    await venv.runUserCommands(settings.overrides.subdir ?? '.', buildVariables(settings.project.version));
  }
  venv.check(
    await install(),
    'Could not install the locked packages',
    `Check that your package index has them, and that Python is ${settings.python} or close to it (--python).`,
  );
}
