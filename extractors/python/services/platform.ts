import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { unique } from '../../../base/collections.js';
import type { Service } from '../../../dataset/schema/environment.js';
import type { Platform, Runtime } from '../../../runtime/runtime.js';

type Name = Service['name'];

export interface ServicePlatform extends Pick<Platform, 'fallbackPackages' | 'hostPaths'> {
  /** The servers that this machine lacks. Docker installs its own. */
  missing: Name[];
}

/** Debian keeps `postgres` itself off PATH, so a script of its package stands for it. */
const DEBIAN: Record<Name, Platform['fallbackPackages']> = {
  postgresql: { pg_ctlcluster: ['postgresql'] },
  redis: { 'redis-server': ['redis-server'] },
};

/** psycopg2 has no wheels for Linux, and an older release of another driver has none for a newer Python. */
export const DRIVER_TOOLS = { cc: ['gcc', 'libc6-dev'], pg_config: ['libpq-dev'] };
const PYTHON_WITH_HEADERS = { python3: ['python3', 'python3-venv', 'python3-dev'] };

const PROGRAMS: Record<Name, string[]> = {
  postgresql: ['postgres'],
  redis: ['redis-server', 'valkey-server'],
};

/** Where packagers put a folder for each version of PostgreSQL, and how its name starts. */
const VERSIONED = [
  ['/usr/lib/postgresql', ''],
  ['/usr', 'pgsql-'],
  ['/opt/homebrew/opt', 'postgresql'],
  ['/usr/local/opt', 'postgresql'],
  ['/home/linuxbrew/.linuxbrew/opt', 'postgresql'],
] as const;

/** What a sandbox needs in order to start these servers. */
export async function servicePlatform(
  services: readonly Service[],
  runtimeKind: Runtime['kind'],
): Promise<ServicePlatform> {
  const names = unique(services.map(({ name }) => name));
  const folders = runtimeKind === 'local' ? names.map(findServer) : [];
  return {
    fallbackPackages: {
      ...debianPackages(services),
      ...(names.includes('postgresql') && { ...DRIVER_TOOLS, ...PYTHON_WITH_HEADERS }),
    },
    hostPaths: unique(folders.flatMap((folder) => (folder ? neededBy(folder) : []))),
    missing: runtimeKind === 'local' ? names.filter((_, index) => !folders[index]) : [],
  };
}

export function debianPackages(services: readonly Service[]): Platform['fallbackPackages'] {
  return Object.fromEntries(services.flatMap(({ name }) => Object.entries(DEBIAN[name])));
}

export function installAdvice(missing: readonly Name[]): string {
  const packages = missing.flatMap((name) => Object.values(DEBIAN[name]).flat());
  const command =
    process.platform === 'darwin'
      ? `brew install ${missing.join(' ')}`
      : `apt-get install ${packages.join(' ')}`;
  return `Install what is missing, as with "${command}", or use --runtime docker. No server need be running.`;
}

/** The folder of this machine that holds a server's programs. */
export function findServer(name: Name): string | undefined {
  const onPath = (process.env.PATH ?? '').split(delimiter).filter(isAbsolute);
  const conda = process.env.CONDA_PREFIX ? [join(process.env.CONDA_PREFIX, 'bin')] : [];
  const program = [...onPath, ...conda, ...(name === 'postgresql' ? versionedFolders() : [])]
    .flatMap((folder) => PROGRAMS[name].map((each) => join(folder, each)))
    .find(existsSync);
  return program && dirname(realpathSync(program));
}

/** The newest version first. */
function versionedFolders(): string[] {
  return VERSIONED.flatMap(([parent, start]) =>
    (existsSync(parent) ? readdirSync(parent) : [])
      .filter((name) => name.startsWith(start))
      .sort((a, b) => b.localeCompare(a, 'en', { numeric: true }))
      .map((name) => join(parent, name, 'bin')),
  );
}

/** Not the whole folder above, which may be the user's home. */
function neededBy(bin: string): string[] {
  const homebrew = /^(.+)\/Cellar\//.exec(bin)?.[1];
  if (homebrew) return ['Cellar', 'opt', 'lib', 'share'].map((name) => join(homebrew, name));
  const beside = (name: string): string => join(dirname(bin), name);
  const data = ['share', 'share/postgresql'].filter((name) => existsSync(beside(`${name}/postgres.bki`)));
  return [bin, ...['lib', 'lib64', ...data].map(beside).filter(existsSync)];
}
