import { isUtf8 } from 'node:buffer';
import { mkdirSync, writeFileSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { FeatcarveError } from '../base/errors.js';
import { type GitContext, gitBytes, isolatedContext, withVariables } from './git.js';
import { checkSize, type Tree, type TreeFile } from './tree.js';

// Trees go to and from git's object store directly. Attributes and ignore rules act only on the way
// through a work tree, so they never touch these bytes.

export const GIT_MODES = { file: '100644', executable: '100755', symlink: '120000' } as const;
const SUBMODULE_MODE = '160000';
export const COMMITTER = 'featcarve <featcarve@example.invalid> 946684800 +0000';

const SCRATCH_SETTINGS = [
  ...['core.ignoreCase=false', 'core.precomposeUnicode=false'],
  // Its objects last for a moment, so they are neither compressed, unpacked nor synced.
  ...['pack.compression=0', 'fastimport.unpackLimit=0', 'core.fsync=none'],
];

const MEDIA = /\.(gif|png|jpe?g|webp|svg|psd|sketch|pdf|mp[34]|mov|webm)$/i;

export interface StoredTree {
  tree: Tree;
  submodules: string[];
  /** Files whose names are not UTF-8, which a `Tree` cannot hold. */
  misnamed: string[];
  /** Media whose content a partial clone lacks. Any other such file is an error. */
  absent: string[];
}

/** Runs work in an empty bare repository, which is removed afterwards. */
export async function withScratchRepository<T>(use: (context: GitContext) => Promise<T>): Promise<T> {
  const dir = await mkdtemp(join(tmpdir(), 'featcarve-git-'));
  try {
    const context = withVariables(isolatedContext(dir), { GIT_DIR: dir });
    // By hand, because `git init` would cost a process for every patch.
    for (const folder of ['objects', 'refs']) mkdirSync(join(dir, folder));
    writeFileSync(join(dir, 'HEAD'), 'ref: refs/heads/unborn\n');
    writeFileSync(join(dir, 'config'), '[core]\nbare = true\n');
    return await use({ ...context, config: SCRATCH_SETTINGS });
  } finally {
    await rm(dir, { recursive: true, force: true });
  }
}

/** Makes each tree the only commit of its branch, with a fixed author and date. */
export async function commitTrees(
  context: GitContext,
  branches: Readonly<Record<string, Tree>>,
): Promise<void> {
  const stream = Object.entries(branches).flatMap(([branch, tree]) => [
    Buffer.from(`commit refs/heads/${branch}\ncommitter ${COMMITTER}\n`),
    ...data(Buffer.from('Initial commit\n')),
    ...[...tree].flatMap(([path, { mode, bytes }]) => [
      Buffer.from(`M ${GIT_MODES[mode]} inline ${quote(path)}\n`),
      ...data(bytes),
    ]),
  ]);
  await gitBytes(context, ['fast-import', '--quiet'], Buffer.concat(stream));
}

/** The blobs and modes of a commit or tree object. */
export async function readStoredTree(context: GitContext, object: string): Promise<StoredTree> {
  const listing = await gitBytes(context, ['ls-tree', '-r', '-z', '--long', '--full-tree', object]);
  const entries = splitRecords(listing).map((record) => {
    const tab = record.indexOf('\t');
    const [mode = '', , id = '', size] = record.subarray(0, tab).toString().split(/ +/);
    const path = record.subarray(tab + 1).toString();
    return { mode, id, path, size: Number(size) || 0, named: isUtf8(record) };
  });
  const files = entries.filter(({ mode, named }) => named && mode !== SUBMODULE_MODE);
  checkSize(files);
  const ids = Buffer.from(files.map(({ id }) => `${id}\n`).join(''));
  const batch = await gitBytes(context, ['cat-file', '--batch', '--buffer'], ids);

  const tree = new Map<string, TreeFile>();
  const absent: string[] = [];
  let offset = 0;
  for (const { path, mode } of files) {
    const start = batch.indexOf('\n', offset) + 1;
    const [, type, size] = batch.toString('latin1', offset, start - 1).split(' ');
    if (type !== 'blob' && MEDIA.test(path)) {
      absent.push(path);
      offset = start;
      continue;
    }
    if (type !== 'blob')
      throw new FeatcarveError(`The repository lacks the content of ${path}. Use a full clone.`);
    tree.set(path, { bytes: batch.subarray(start, start + Number(size)), mode: treeMode(mode) });
    offset = start + Number(size) + 1;
  }
  return {
    tree,
    absent,
    submodules: entries.filter(({ mode }) => mode === SUBMODULE_MODE).map(({ path }) => path),
    misnamed: entries.filter(({ named }) => !named).map(({ path }) => path),
  };
}

/** A path that git can store but refuses to check out, since it leads out of the tree or into `.git`. */
export function findUnsafePath(tree: Tree): string | undefined {
  return [...tree.keys()].find((path) => /(^|\/)(\.{0,2}|\.git)(\/|$)/i.test(path));
}

/** The records of a command that was run with `-z`. */
export function splitRecords(output: Buffer): Buffer[] {
  const records = output.toString('latin1').split('\0').slice(0, -1);
  return records.map((record) => Buffer.from(record, 'latin1'));
}

function treeMode(mode: string): TreeFile['mode'] {
  if (mode === GIT_MODES.symlink) return 'symlink';
  return mode === GIT_MODES.executable ? 'executable' : 'file';
}

function data(bytes: Buffer): Buffer[] {
  return [Buffer.from(`data ${bytes.length}\n`), bytes, Buffer.from('\n')];
}

function quote(path: string): string {
  return `"${path.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
}
