import { posix } from 'node:path';
import { findUnsafePath } from '../../tree/git-objects.js';
import type { Edits, Tree } from '../../tree/tree.js';

/** Limits that every file system meets. Without them, a failure to write would be blamed on the machine. */
const MAX_NAME_BYTES = 255;
const MAX_PATH_BYTES = 768;
const MAX_LINKS = 40;

/** Why edits cannot be written inside a workspace, if they cannot. `tree` has them applied. */
export function findEscape(tree: Tree, edits: Edits): string | undefined {
  const written = new Map([...tree].filter(([path]) => edits.has(path)));
  const unsafe = findUnsafePath(written);
  if (unsafe !== undefined) return `${JSON.stringify(unsafe)} is not a path inside the workspace`;
  for (const [path, { mode, bytes }] of written) {
    if (!isWritable(path)) return `the path ${JSON.stringify(path.slice(0, 60))}… is too long`;
    if (mode === 'symlink' && !(isWritable(bytes.toString()) && staysInside(tree, path)))
      return `the symlink ${JSON.stringify(path)} does not lead to a place in the workspace`;
  }
  return undefined;
}

function isWritable(path: string): boolean {
  const isShort = path.split('/').every((name) => Buffer.byteLength(name) <= MAX_NAME_BYTES);
  return isShort && path !== '' && !path.includes('\0') && Buffer.byteLength(path) <= MAX_PATH_BYTES;
}

/** Follows a path as the system would: after a link, `..` is the parent of its target. */
function staysInside(tree: Tree, path: string): boolean {
  const reached: string[] = [];
  const ahead = path.split('/');
  let links = 0;
  for (let name = ahead.shift(); name !== undefined; name = ahead.shift()) {
    if (name === '' || name === '.') continue;
    if (name === '..') {
      if (reached.pop() === undefined) return false;
      continue;
    }
    const file = tree.get([...reached, name].join('/'));
    if (file?.mode !== 'symlink') reached.push(name);
    else if (++links > MAX_LINKS || posix.isAbsolute(file.bytes.toString())) return false;
    else ahead.unshift(...file.bytes.toString().split('/'));
  }
  return true;
}
