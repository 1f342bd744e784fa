import { buffer } from 'node:stream/consumers';
import { extract, pack } from 'tar-stream';
import { FeatcarveError } from '../base/errors.js';
import { checkPaths, parentFolders } from './disk.js';
import type { Tree, TreeFile } from './tree.js';

export interface Ownership {
  /** The user and group id of every entry. */
  owner: number;
  mtime: Date;
}

/**
 * The same tree always gives the same bytes. With an ownership, folders get entries too, since whoever
 * unpacks the archive would otherwise own them.
 */
export async function packTree(tree: Tree, ownership?: Ownership): Promise<Buffer> {
  checkPaths(tree);
  const archive = pack();
  const { owner, mtime } = ownership ?? { owner: 0, mtime: new Date(0) };
  const common = { uid: owner, gid: owner, mtime };
  for (const name of ownership ? new Set([...tree.keys()].flatMap(parentFolders)) : []) {
    archive.entry({ ...common, name, type: 'directory', mode: 0o755 });
  }
  for (const [name, { bytes, mode }] of [...tree].sort(([a], [b]) => (a < b ? -1 : 1))) {
    if (mode === 'symlink')
      archive.entry({ ...common, name, type: 'symlink', mode: 0o777, linkname: bytes.toString() });
    else archive.entry({ ...common, name, mode: mode === 'executable' ? 0o755 : 0o644 }, bytes);
  }
  archive.finalize();
  return buffer(archive);
}

/** Keeps files and symlinks. A hard link becomes a copy. */
export async function unpackTree(tar: Buffer): Promise<Tree> {
  const tree = new Map<string, TreeFile>();
  const archive = extract();
  archive.end(tar);
  try {
    for await (const entry of archive) {
      const { name, type, mode = 0, linkname } = entry.header;
      const bytes = await buffer(entry);
      const path = withoutDot(name);
      const linked = type === 'link' && tree.get(withoutDot(linkname ?? ''));
      if (linked) tree.set(path, linked);
      else if (type === 'symlink') tree.set(path, { bytes: Buffer.from(linkname ?? ''), mode: 'symlink' });
      else if (type === 'file') tree.set(path, { bytes, mode: mode & 0o100 ? 'executable' : 'file' });
    }
  } catch (cause) {
    throw new FeatcarveError(`The archive is damaged: ${(cause as Error).message}`, { cause });
  }
  checkPaths(tree);
  return tree;
}

function withoutDot(name: string): string {
  return name.replace(/^\.\//, '');
}
