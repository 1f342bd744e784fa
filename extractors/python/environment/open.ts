import { z } from 'zod';
import type { Environment, Runtime } from '../../../runtime/runtime.js';
import { hashTree, type Tree } from '../../../tree/tree.js';
import type { PythonEnvironment } from '../settings/schema.js';
import { contentKey } from './cache.js';
import { buildVariables } from './install/build-version.js';
import { finishRequest } from './install/inventory.js';
import { prepareToolchain, pythonIdentity } from './install/toolchain.js';
import { Venv } from './install/venv.js';
import { wishOfRecord } from './interpreter/versions.js';

export interface OpenOptions {
  /** Only read where the user's `install` commands or an archive in the repository need it. */
  source: Tree;
  /** A version or a path, in place of the stored version. */
  python?: string;
  warn(message: string): void;
}

/** The environment that a record describes: exactly its lock, and the project's metadata without its code. */
export async function openEnvironment(
  runtime: Runtime,
  record: PythonEnvironment,
  options: OpenOptions,
): Promise<{ environment: Environment; key: string }> {
  const { python, project, siblings, services = [], overrides } = record.settings;
  const wish = wishOfRecord(python, options.python);
  const toolchain = await prepareToolchain(runtime, {
    wish,
    overrides,
    services,
    source: options.source,
    warn: (message) => options.warn(message),
  });
  const source = overrides.install || /^\.\//m.test(record.lock) ? options.source : undefined;
  const key = contentKey(
    pythonIdentity(toolchain),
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
      const venv = await Venv.create(sandbox, toolchain);
      if (source) await venv.addSource(source);
      await installLock(venv, record);
      await venv.script('finish_environment.py', finishRequest(record), z.null());
      return { emptiedPaths: venv.interpreter.packages };
    },
  });
  return { environment, key };
}

async function installLock(venv: Venv, { lock, settings }: PythonEnvironment): Promise<void> {
  await venv.writeList('requirements.lock', [lock.replace(/^\.\//gm, './source/')]);
  const install = (): ReturnType<Venv['install']> =>
    venv.install(['--no-deps', '-r', 'requirements.lock'], { compile: true });
  if (settings.overrides.install) {
    // First, so that the commands find the locked versions in place. It may fail: some may come only by them.
    await install();
    await venv.runUserCommands(settings.overrides.subdir ?? '.', buildVariables(settings.project.version));
  }
  venv.check(
    await install(),
    'Could not install the locked packages',
    `Check that your package index has them, and that Python is ${settings.python} or close to it (--python).`,
  );
}
