import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { cp, lstat, mkdir, readdir, readFile, readlink, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import type { StoredRepository } from '../harness/stored.js';

/** What a file is, for comparing: its kind, whether it may be run, and a hash of its bytes. By path. */
export type Listing = Map<string, string>;

async function* walk(root: string, folder = ''): AsyncGenerator<string> {
  for (const entry of await readdir(join(root, folder), { withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (!entry.isDirectory()) yield path;
    else if (path !== '.git' && entry.name !== 'node_modules') yield* walk(root, path);
  }
}

async function hashFile(path: string): Promise<Buffer> {
  return createHash('sha256')
    .update(await readFile(path))
    .digest();
}

export async function listFiles(root: string): Promise<Listing> {
  const listing: Listing = new Map();
  if (!existsSync(root)) return listing;
  for await (const path of walk(root)) {
    const file = join(root, path);
    const stats = await lstat(file);
    if (stats.isSymbolicLink()) listing.set(path, `link ${await readlink(file)}`);
    else listing.set(path, `${stats.mode & 0o100} ${(await hashFile(file)).toString('hex')}`);
  }
  return listing;
}

export function differences(a: Listing, b: Listing): string[] {
  return [...new Set([...a.keys(), ...b.keys()])].filter((path) => a.get(path) !== b.get(path)).sort();
}

export async function unpackSource({ folder }: StoredRepository<unknown>, into: string): Promise<void> {
  await mkdir(into, { recursive: true });
  await execa('tar', ['--no-same-owner', '-xzf', join(folder, 'source.tar.gz'), '-C', into]);
}

export async function addGenerated({ folder }: StoredRepository, into: string): Promise<void> {
  const generated = join(folder, 'generated');
  if (existsSync(generated)) await cp(generated, into, { recursive: true, verbatimSymlinks: true });
}

/**
 * Python trusts bytecode whose source has the same size and time, to the second. Deriving the time from
 * the content keeps unchanged files warm from task to task, and lets no changed file pass for its old self.
 */
export async function dateByContent(root: string): Promise<void> {
  const since1981 = 347_155_200;
  for await (const path of walk(root)) {
    const file = join(root, path);
    if (!path.endsWith('.py') || !(await lstat(file)).isFile()) continue;
    const time = since1981 + ((await hashFile(file)).readUInt32BE() >>> 2);
    await utimes(file, time, time);
  }
}
