import { promisify } from 'node:util';
import { gunzip, gzip } from 'node:zlib';
import { oncePer } from '../../base/once-per.js';
import { packTree, unpackTree } from '../../tree/archive.js';
import { findUnsafePath } from '../../tree/git-objects.js';
import type { Tree } from '../../tree/tree.js';
import { damaged } from './stored-file.js';

const GZIP_SYSTEM_OFFSET = 9;
const GZIP_UNKNOWN_SYSTEM = 255;

/** A `.tar.gz` file. It is made once, since a repository is stored again with each of its tasks. */
export const compress = oncePer<Tree, Promise<Buffer>>(async (tree) => {
  const bytes = await promisify(gzip)(await packTree(tree));
  // The header would name the operating system that wrote it.
  bytes[GZIP_SYSTEM_OFFSET] = GZIP_UNKNOWN_SYSTEM;
  return bytes;
});

export async function expand(bytes: Buffer, place: string): Promise<Tree> {
  try {
    return await unpackTree(await promisify(gunzip)(bytes));
  } catch (error) {
    throw damaged(place, (error as Error).message);
  }
}

/** A dataset may come from anyone, and its files must not reach a workspace's `.git`. */
export function safe(tree: Tree, place: string): Tree {
  const unsafe = findUnsafePath(tree);
  if (unsafe !== undefined) throw damaged(place, `it holds the unsafe path ${JSON.stringify(unsafe)}`);
  return tree;
}
