import { existsSync, realpathSync } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { unique } from '../../base/collections.js';
import { UsageError } from '../../base/errors.js';
import { cachePath } from '../../base/locations.js';

/** Gives the folders as absolute paths. None may show the agent a solution, its own or another attempt's. */
export async function checkAgentDirs(
  dirs: readonly string[],
  { dataset, out }: { dataset: string; out: string },
): Promise<string[]> {
  const closed = { 'the dataset': dataset, 'the cache': cachePath(), "the run's folder": out };
  for (const dir of dirs) {
    if (!(await stat(dir).catch(() => undefined))?.isDirectory())
      throw new UsageError(`There is no folder ${dir}. Give --agent-dir the folder that holds the agent.`);
    const shown = Object.entries(closed).find(([, path]) => overlap(real(dir), real(path)))?.[0];
    if (shown)
      throw new UsageError(`${dir} would show the agent ${shown}. Install the agent in a folder of its own.`);
  }
  return unique(dirs.map((dir) => resolve(dir)));
}

export function programFolder(dir: string): string {
  return existsSync(join(dir, 'bin')) ? join(dir, 'bin') : dir;
}

/** A folder that is named after a project, or after a release of it: an agent may depend on the very project. */
export async function findRelease(dirs: readonly string[], project: string): Promise<string | undefined> {
  const plain = (name: string): string => name.toLowerCase().replace(/-\d.*/, '').replace(/[_.]/g, '-');
  const queue = [...dirs];
  for (const dir of queue) {
    for (const entry of await readdir(dir, { withFileTypes: true }).catch(() => [])) {
      if (!entry.isDirectory()) continue;
      if (plain(entry.name) === plain(project)) return join(dir, entry.name);
      queue.push(join(dir, entry.name));
    }
  }
  return undefined;
}

/** Resolves symlinks, also in a path that does not exist yet. */
function real(path: string): string {
  const absolute = resolve(path);
  return existsSync(absolute) ? realpathSync(absolute) : join(real(dirname(absolute)), basename(absolute));
}

function overlap(a: string, b: string): boolean {
  return join(a, '/').startsWith(join(b, '/')) || join(b, '/').startsWith(join(a, '/'));
}
