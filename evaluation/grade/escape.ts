import { posix } from 'node:path';
import { findUnsafePath } from '../../tree/git-objects.js';
import { applyEdits, type Edits, type Tree } from '../../tree/tree.js';
import { LONGEST_PATH } from '../workspace/solution.js';

/** Limits that every file system meets. Without them, a failure to write would be blamed on the machine. */
const MAX_NAME_BYTES = 255;
const MAX_LINKS = 40;

/** Why edits cannot be written inside a workspace, if they cannot. */
export function findUnwritable(edits: Edits): string | undefined {
  const written = new Map([...edits].flatMap(([path, file]) => (file ? [[path, file] as const] : [])));
  const unsafe = findUnsafePath(written);
  if (unsafe !== undefined) return `${JSON.stringify(unsafe)} is not a path inside the workspace`;
  const long = [...written.keys()].find((path) => !isWritable(path));
  return long === undefined ? undefined : `the path ${JSON.stringify(long.slice(0, 60))}… is too long`;
}

/** Drops each symlink that leads to no place in the workspace. That may change where another leads. */
export function withoutLeavingLinks(start: Tree, edits: Edits): Edits {
  const links = [...edits].filter(([, file]) => file?.mode === 'symlink');
  const tree = links.length > 0 ? applyEdits(start, edits) : start;
  const leaving = new Set(
    links.flatMap(([path, file]) => (isWritable(String(file?.bytes)) && staysInside(tree, path) ? [] : path)),
  );
  if (leaving.size === 0) return edits;
  return withoutLeavingLinks(start, new Map([...edits].filter(([path]) => !leaving.has(path))));
}

function isWritable(path: string): boolean {
  const isShort = path.split('/').every((name) => Buffer.byteLength(name) <= MAX_NAME_BYTES);
  return isShort && path !== '' && !path.includes('\0') && Buffer.byteLength(path) <= LONGEST_PATH;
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
