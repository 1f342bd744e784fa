import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import type Docker from 'dockerode';
import { packTree } from '../../tree/archive.js';
import { parentFolders } from '../../tree/disk.js';
import type { TreeFile } from '../../tree/tree.js';
import { execute } from './exec.js';

/** Copies the host's certificates and settings to the same paths in a container. */
export async function copyAccess(
  container: Docker.Container,
  paths: readonly string[],
  abortSignal: AbortSignal,
): Promise<void> {
  const files = new Map<string, TreeFile>();
  for (const path of paths)
    for await (const [name, file] of collect(resolve(path), [])) files.set(name.slice(1), file);
  if (files.size === 0) return;
  await container.putArchive(await packTree(files), { path: '/', abortSignal });
  // The image's own /root is closed to the sandbox's user.
  const folders = new Set(paths.flatMap((path) => parentFolders(resolve(path)).slice(1)));
  await execute(container, abortSignal, { argv: ['chmod', 'a+x', '/', ...folders], asRoot: true });
}

/** Follows symlinks, since a folder of certificates is mostly links to elsewhere. Skips what it cannot read. */
async function* collect(path: string, ancestors: readonly string[]): AsyncGenerator<[string, TreeFile]> {
  const stats = await stat(path).catch(() => undefined);
  if (stats?.isFile()) {
    const bytes = await readFile(path).catch(() => undefined);
    if (bytes) yield [path, { bytes, mode: stats.mode & 0o100 ? 'executable' : 'file' }];
  } else if (stats?.isDirectory()) {
    const real = await realpath(path);
    if (ancestors.includes(real)) return;
    for (const name of await readdir(path).catch(() => []))
      yield* collect(join(path, name), [...ancestors, real]);
  }
}
