import { createHash } from 'node:crypto';
import { groupBy } from '../base/collections.js';
import { COMMITTER, GIT_MODES } from './git-objects.js';
import type { Tree, TreeFile } from './tree.js';

// The ids that git would give, without running it. Trees that share files pay for each file once.

const blobIds = new WeakMap<Buffer, Buffer>();

/** That of the commit which `commitTrees` makes. */
export function commitId(tree: Tree): string {
  const text = `tree ${treeId(tree)}\nauthor ${COMMITTER}\ncommitter ${COMMITTER}\n\nInitial commit\n`;
  return objectId('commit', Buffer.from(text)).toString('hex');
}

export function treeId(tree: Tree): string {
  return folderId([...tree]).toString('hex');
}

function folderId(files: readonly (readonly [string, TreeFile])[]): Buffer {
  // A folder's name keeps its slash, as it does when git sorts.
  const children = groupBy(files, ([path]) => path.slice(0, path.indexOf('/') + 1) || path);
  const entries = [...children]
    .sort(([a], [b]) => Buffer.compare(Buffer.from(a), Buffer.from(b)))
    .flatMap(([name, inside]) => {
      const [[, { mode, bytes }]] = inside;
      if (!name.endsWith('/')) return [Buffer.from(`${GIT_MODES[mode]} ${name}\0`), blobId(bytes)];
      const id = folderId(inside.map(([path, file]) => [path.slice(name.length), file]));
      return [Buffer.from(`40000 ${name.slice(0, -1)}\0`), id];
    });
  return objectId('tree', Buffer.concat(entries));
}

function blobId(bytes: Buffer): Buffer {
  const id = blobIds.get(bytes) ?? objectId('blob', bytes);
  blobIds.set(bytes, id);
  return id;
}

function objectId(type: string, content: Buffer): Buffer {
  return createHash('sha1').update(`${type} ${content.length}\0`).update(content).digest();
}
