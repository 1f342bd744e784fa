import { fingerprint } from '../../../../base/fingerprint.js';
import type { PackageAccess, Platform, Runtime } from '../../../../runtime/runtime.js';
import type { Tree } from '../../../../tree/tree.js';
import type { OpenRequest } from '../../../seam/language.js';
import type { Warn } from '../../../shared/environment/lock-cache.js';
import { debianPackages, serverPaths } from '../../../shared/services/platform.js';
import { callsGit } from '../../services/calls-git.js';
import { DRIVER_TOOLS } from '../../services/control.js';
import type { PythonOverrides, PythonSettings } from '../../settings/schema.js';
import { chooseOnHost, imageFor } from '../interpreter/choose.js';
import { findUv, type Interpreter } from '../interpreter/host.js';
import { scriptTree } from '../interpreter/scripts.js';
import type { PythonPreference } from '../interpreter/versions.js';
import { packageAccess } from './access.js';

/** What an install works with. */
export interface Toolchain {
  platform: Platform;
  access: PackageAccess;
  preference: PythonPreference;
  /** In Docker it is only known once the image runs. */
  interpreter: Interpreter | undefined;
  uv: string | undefined;
  overrides: PythonOverrides;
  warn: Warn;
}

/** Raise it when the same project would resolve or install differently. */
const REVISION = 5;

export async function prepareToolchain(
  runtime: Runtime,
  preference: PythonPreference,
  { overrides, services = [] }: Pick<PythonSettings, 'overrides' | 'services'>,
  { source, warn }: OpenRequest,
): Promise<Toolchain> {
  const isLocal = runtime.kind === 'local';
  const interpreter = isLocal ? await chooseOnHost(preference, warn) : undefined;
  const uv = isLocal ? await findUv() : undefined;
  const { env, paths } = packageAccess();
  const hasPostgres = services.some(({ name }) => name === 'postgresql');
  const platform: Platform = {
    hostPaths: [...(interpreter?.homes ?? []), ...serverPaths(services, runtime.kind)],
    image: imageFor(preference),
    packages: overrides.apt ?? [],
    fallbackPackages: {
      ...fallbackPackages(source),
      ...debianPackages(services),
      ...(hasPostgres && { ...DRIVER_TOOLS, python3: ['python3', 'python3-venv', 'python3-dev'] }),
    },
    maskedPaths: interpreter?.packages ?? [],
  };
  const access = { env, paths: paths.concat(uv ?? []) };
  return { platform, access, preference, interpreter, uv, overrides, warn };
}

/** A cache key for what this toolchain's Python, and our scripts, make of some inputs. */
export function cacheKey({ interpreter, platform, preference }: Toolchain, ...inputs: unknown[]): string {
  const python = interpreter ? [interpreter.path, interpreter.version] : [platform.image, preference];
  return fingerprint(REVISION, scriptTree(), python, inputs);
}

function fallbackPackages(source: Tree): Platform['fallbackPackages'] {
  const settings = [...source]
    .filter(([path]) =>
      /(^|\/)(pyproject\.toml|setup\.(py|cfg)|tox\.ini|Pipfile)$|requirements.*\.txt$/.test(path),
    )
    .map(([, { bytes }]) => bytes.toString())
    .join('\n');
  // psycopg2 has no wheels, and most applications on PostgreSQL ask for it.
  const needsLibpq = /\bpsycopg2(?![-_\w])/.test(settings);
  const compiles = needsLibpq || /\bext[-_]modules\b|\bcffi_modules\b|\bcythonize\b/.test(settings);
  return {
    python3: ['python3', 'python3-venv', ...(compiles ? ['python3-dev'] : [])],
    ...(needsLibpq && { pg_config: ['libpq-dev'] }),
    ...(compiles && { gcc: ['build-essential'] }),
    ...((callsGit(source) || /^[^#\n]*(\bgit\+\w+:|[{,]\s*git\s*=)/m.test(settings)) && {
      git: ['git', 'ca-certificates'],
    }),
  };
}
