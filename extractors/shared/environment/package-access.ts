import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { unique } from '../../../base/collections.js';
import type { PackageAccess } from '../../../runtime/runtime.js';

export type HostVariables = Readonly<Record<string, string | undefined>>;

/**
 * Joins the host's proxy and certificate settings to those of a package manager. `certificate` is the manager's
 * own choice, and `paths` are the other files and folders that its settings name.
 */
export function withNetworkSettings(
  host: HostVariables,
  own: { env: HostVariables; certificate: string | undefined; paths: readonly (string | undefined)[] },
): PackageAccess {
  const certificate = own.certificate ?? existingPath(host.SSL_CERT_FILE);
  const files = {
    SSL_CERT_FILE: certificate,
    GIT_SSL_CAINFO: existingPath(host.GIT_SSL_CAINFO) ?? certificate,
    SSL_CERT_DIR: certificate ? undefined : existingPath(host.SSL_CERT_DIR),
    NETRC: existingPath(host.NETRC),
  };
  const proxies = Object.entries(host).filter(([name]) => /^(https?|all|no)_proxy$/i.test(name));
  const env = [...proxies, ...Object.entries({ ...files, ...own.env })];
  return {
    env: Object.fromEntries(env.flatMap(([name, value]) => (value ? [[name, value]] : []))),
    paths: unique([...Object.values(files), ...own.paths].flatMap((path) => existingPath(path) ?? [])),
  };
}

export function existingPath(path: string | undefined): string | undefined {
  return path && existsSync(path) ? resolve(path) : undefined;
}
