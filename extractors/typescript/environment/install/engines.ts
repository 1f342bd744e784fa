import semver from 'semver';
import { parse as parseYaml } from 'yaml';
import { stringAt } from '../../../shared/config/values.js';
import type { InstalledPackages } from '../../sandbox/installation.js';

/** The first of these packages that asks for a later Node.js than it has. Yarn's lock files do not say. */
export function findTooNew(
  names: readonly string[],
  lock: string,
  { node, versions }: Pick<InstalledPackages, 'node' | 'versions'>,
): { name: string; range: string } | undefined {
  const locked = readLock(lock);
  for (const name of names) {
    const keys = [`node_modules/${name}`, `${name}@${versions[name]}`];
    const range = keys.map((key) => stringAt(locked, 'packages', key, 'engines', 'node')).find(Boolean);
    if (range && semver.validRange(range) && !semver.satisfies(node, range) && !semver.gtr(node, range))
      return { name, range };
  }
  return undefined;
}

function readLock(lock: string): unknown {
  try {
    return lock.startsWith('{') ? JSON.parse(lock) : parseYaml(lock, { logLevel: 'error' });
  } catch {
    return undefined;
  }
}
