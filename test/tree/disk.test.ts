import { execFileSync } from 'node:child_process';
import {
  linkSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { readTree, writeTree } from '../../tree/disk.js';
import { type TreeFile, textFile } from '../../tree/tree.js';

let folder: string;
let inside: string;
let outside: string;

beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'featcarve-disk-'));
  inside = join(folder, 'inside');
  outside = join(folder, 'outside');
  mkdirSync(inside);
  mkdirSync(outside);
  writeFileSync(join(outside, 'kept'), 'kept');
});
afterEach(() => rmSync(folder, { recursive: true }));

test('reads back bytes, modes and symlinks', async () => {
  const tree = new Map<string, TreeFile>([
    ['données/a b/größe.py', { bytes: Buffer.from([0, 255, 13, 10]), mode: 'file' }],
    ['run', { bytes: Buffer.alloc(0), mode: 'executable' }],
    ['link', { bytes: Buffer.from('../outside'), mode: 'symlink' }],
  ]);
  await writeTree(inside, tree);
  expect(await readTree(inside)).toEqual(tree);
});

test('replaces a mode, a file with a folder and a folder with a file, and keeps the rest', async () => {
  const old: TreeFile = { bytes: Buffer.from('old'), mode: 'executable' };
  await writeTree(inside, new Map(['a', 'b', 'c/d', 'e'].map((path) => [path, old])));
  const update = new Map(['a', 'b/x', 'c'].map((path) => [path, textFile('new')]));
  await writeTree(inside, update);
  expect(await readTree(inside)).toEqual(new Map([...update, ['e', old]]));
});

test('never writes through a link', async () => {
  symlinkSync(outside, join(inside, 'folder'));
  symlinkSync(join(outside, 'kept'), join(inside, 'soft'));
  linkSync(join(outside, 'kept'), join(inside, 'hard'));
  const tree = new Map(['folder/kept', 'soft', 'hard'].map((path) => [path, textFile('new')]));
  await writeTree(inside, tree);
  expect(await readTree(inside)).toEqual(tree);
  expect(readFileSync(join(outside, 'kept'), 'utf8')).toBe('kept');
});

test.each(['../outside/x', 'a/../../x', '/x', '', 'a//b', 'fine/x'])(
  'refuses %j and writes nothing',
  async (path) => {
    const tree = new Map(['fine', path].map((name) => [name, textFile('')]));
    await expect(writeTree(inside, tree)).rejects.toThrow(JSON.stringify(path));
    expect(readdirSync(inside)).toEqual([]);
  },
);

test('finds nothing in a missing folder, and skips a pipe', async () => {
  execFileSync('mkfifo', [join(inside, 'pipe')]);
  expect(await readTree(inside)).toEqual(new Map());
  expect(await readTree(join(folder, 'missing'))).toEqual(new Map());
});
