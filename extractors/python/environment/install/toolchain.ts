import type { Service } from '../../../../dataset/schema/environment.js';
import type { PackageAccess, Platform, Runtime } from '../../../../runtime/runtime.js';
import type { Tree } from '../../../../tree/tree.js';
import { ProjectError } from '../../../seam/cure.js';
import { callsGit } from '../../services/calls-git.js';
import { installAdvice, servicePlatform } from '../../services/platform.js';
import type { PythonOverrides } from '../../settings/schema.js';
import { chooseOnHost, imageFor, type Warn } from '../interpreter/choose.js';
import { findUv, type Interpreter } from '../interpreter/host.js';
import type { PythonWish } from '../interpreter/versions.js';
import { packageAccess } from './access.js';

/** What an install works with. */
export interface Toolchain {
  platform: Platform;
  access: PackageAccess;
  wish: PythonWish;
  /** In Docker it is only known once the image runs. */
  interpreter: Interpreter | undefined;
  uv: string | undefined;
  overrides: PythonOverrides;
  warn: Warn;
}

export interface ToolchainRequest {
  wish: PythonWish;
  overrides: PythonOverrides;
  services: readonly Service[];
  source: Tree;
  warn: Warn;
}

export async function prepareToolchain(runtime: Runtime, request: ToolchainRequest): Promise<Toolchain> {
  const { wish, overrides, source, warn } = request;
  const isLocal = runtime.kind === 'local';
  const interpreter = isLocal ? await chooseOnHost(wish, warn) : undefined;
  const uv = isLocal ? await findUv() : undefined;
  const access = packageAccess();
  const servers = await servicePlatform(request.services, runtime.kind);
  if (servers.missing.length > 0) {
    throw new ProjectError(`The tests need ${servers.missing.join(' and ')}, which this machine lacks.`, {
      advice: installAdvice(servers.missing),
    });
  }
  const platform: Platform = {
    image: imageFor(wish),
    packages: overrides.apt ?? [],
    fallbackPackages: { ...fallbackPackages(source), ...servers.fallbackPackages },
    hostPaths: [...(interpreter?.homes ?? []), ...servers.hostPaths],
    maskedPaths: interpreter?.packages ?? [],
  };
  return {
    platform,
    access: { ...access, paths: access.paths.concat(uv ?? []) },
    wish,
    interpreter,
    uv,
    overrides,
    warn,
  };
}

/** What tells one toolchain's Python from another's, for cache keys. */
export function pythonIdentity({ interpreter, platform, wish }: Toolchain): unknown {
  return interpreter ? [interpreter.path, interpreter.version] : [platform.image, wish];
}

function fallbackPackages(source: Tree): Platform['fallbackPackages'] {
  const settings = [...source]
    .filter(([path]) =>
      /(^|\/)(pyproject\.toml|setup\.(py|cfg)|tox\.ini|Pipfile)$|requirements.*\.txt$/.test(path),
    )
    .map(([, { bytes }]) => bytes.toString())
    .join('\n');
  // It has no wheels, and most applications on PostgreSQL ask for it.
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
