import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { unique } from '../../../base/collections.js';
import type { Service } from '../../../dataset/schema/environment.js';
import type { Platform, Runtime } from '../../../runtime/runtime.js';
import { ProjectError } from '../../seam/cure.js';

type Name = Service['name'];

/** Debian keeps `postgres` itself off PATH, so a script of its package shows whether it is installed. */
const DEBIAN: Record<Name, Platform['fallbackPackages']> = {
  postgresql: { pg_ctlcluster: ['postgresql'] },
  redis: { 'redis-server': ['redis-server'] },
};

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

/** The servers that this machine lacks. Docker installs its own. */
export function missingServers(services: readonly Service[], runtimeKind: Runtime['kind']): Name[] {
  return runtimeKind === 'local' ? services.map(({ name }) => name).filter((name) => !findServer(name)) : [];
}

/** The folders of this machine that a sandbox needs in order to start these servers. Throws if one is missing. */
export function serverPaths(services: readonly Service[], runtimeKind: Runtime['kind']): string[] {
  const missing = missingServers(services, runtimeKind);
  if (missing.length > 0) {
    const problem = `The tests need ${missing.join(' and ')}, which this machine lacks.`;
    throw new ProjectError(problem, { advice: installAdvice(missing) });
  }
  const folders = runtimeKind === 'local' ? services.flatMap(({ name }) => findServer(name) ?? []) : [];
  return unique(folders.flatMap(neededBy));
}

export function debianPackages(services: readonly Service[]): Platform['fallbackPackages'] {
  return Object.fromEntries(services.flatMap(({ name }) => Object.entries(DEBIAN[name])));
}

function installAdvice(missing: readonly Name[]): string {
  const packages = missing.flatMap((name) => Object.values(DEBIAN[name]).flat());
  const command =
    process.platform === 'darwin'
      ? `brew install ${missing.join(' ')}`
      : `apt-get install ${packages.join(' ')}`;
  return `Install what is missing, as with "${command}", or use --runtime docker. No server need be running.`;
}

/** The folder of this machine that holds a server's programs. */
export function findServer(name: Name): string | undefined {
  const conda = process.env.CONDA_PREFIX ? [join(process.env.CONDA_PREFIX, 'bin')] : [];
  const program = [...pathFolders(), ...conda, ...(name === 'postgresql' ? versionedFolders() : [])]
    .flatMap((folder) => PROGRAMS[name].map((each) => join(folder, each)))
    .find(existsSync);
  return program && dirname(realpathSync(program));
}

export function pathFolders(): string[] {
  return (process.env.PATH ?? '').split(delimiter).filter(isAbsolute);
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

/** The folders that the programs in `bin` need. Its parent may be the user's home, and is not shared whole. */
function neededBy(bin: string): string[] {
  const homebrew = /^(.+)\/Cellar\//.exec(bin)?.[1];
  if (homebrew) return ['Cellar', 'opt', 'lib', 'share'].map((name) => join(homebrew, name));
  const beside = (name: string): string => join(dirname(bin), name);
  const data = ['share', 'share/postgresql'].filter((name) => existsSync(beside(`${name}/postgres.bki`)));
  return [bin, ...['lib', 'lib64', ...data].map(beside).filter(existsSync)];
}
