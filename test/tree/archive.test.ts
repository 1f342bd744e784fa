import { execFileSync } from 'node:child_process';
import { buffer } from 'node:stream/consumers';
import { type Headers, pack } from 'tar-stream';
import { expect, test } from 'vitest';
import { packTree, unpackTree } from '../../tree/archive.js';
import { type TreeFile, textFile } from '../../tree/tree.js';

const longName = `${'folder/'.repeat(40)}${'n'.repeat(150)}.py`;
const tree = new Map<string, TreeFile>([
  [longName, textFile('long')],
  ['données/größe 🙂.py', { bytes: Buffer.from([0, 255, 13, 10]), mode: 'executable' }],
  ['empty', textFile('')],
  ['far', { bytes: Buffer.from(longName), mode: 'symlink' }],
  ['foreign', { bytes: Buffer.from('é'.repeat(70)), mode: 'symlink' }],
]);

function archiveOf(...entries: Headers[]): Promise<Buffer> {
  const archive = pack();
  for (const entry of entries) archive.entry(entry, entry.type ? '' : 'text');
  archive.finalize();
  return buffer(archive);
}

test('keeps long and non-ASCII names, modes and symlinks', async () => {
  expect(await unpackTree(await packTree(tree))).toEqual(tree);
});

test('gives the same bytes whatever the order', async () => {
  expect(await packTree(new Map([...tree].reverse()))).toEqual(await packTree(tree));
});

test('is read by tar', async () => {
  expect(
    execFileSync('tar', ['-xOf', '-', longName], { input: await packTree(tree), encoding: 'utf8' }),
  ).toBe('long');
});

test('copies hard links and skips folders and pipes', async () => {
  const tar = await archiveOf(
    { name: './', type: 'directory' },
    { name: './a' },
    { name: './b', type: 'link', linkname: './a' },
    { name: './c', type: 'fifo' },
  );
  expect(await unpackTree(tar)).toEqual(new Map(['a', 'b'].map((path) => [path, textFile('text')])));
});

test.each(['../x', '/x', 'a/../../x', 'link/x'])('refuses the entry %j', async (name) => {
  const tar = await archiveOf({ name: 'link', type: 'symlink', linkname: '..' }, { name });
  await expect(unpackTree(tar)).rejects.toThrow(JSON.stringify(name));
});

test('refuses a damaged archive', async () => {
  const tar = await packTree(new Map([['a', textFile('x'.repeat(5000))]]));
  await expect(unpackTree(tar.subarray(0, 2000))).rejects.toThrow('damaged');
  await expect(unpackTree(Buffer.alloc(1024, 'junk'))).rejects.toThrow('damaged');
});
