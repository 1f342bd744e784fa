import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyPatch, diffTrees, PatchError, revertPatch } from '../../tree/patch.js';
import type { Tree, TreeFile } from '../../tree/tree.js';
import {
  executable,
  type Files,
  setUserGitConfig,
  setVariable,
  symlink,
  treeOf,
} from '../support/git-fixtures.js';

async function expectRoundTrip(before: Tree, after: Tree): Promise<void> {
  const patch = await diffTrees(before, after);
  expect(await applyPatch(before, patch)).toEqual(after);
  expect(await revertPatch(after, patch)).toEqual(before);
}

test('a patch holds only the changed file, whatever the settings and attributes', async () => {
  setUserGitConfig('[diff]\nnoprefix = true\ncontext = 0\n[core]\nautocrlf = true\n[color]\nui = always\n');
  setVariable('GIT_DIFF_OPTS', '--unified=0');
  const kept = { '.gitattributes': '* -diff eol=crlf\n', 'same.py': 'x\n' };
  const patch = await diffTrees(treeOf({ ...kept, 'a.py': 'a\n' }), treeOf({ ...kept, 'a.py': 'a\nb\n' }));
  expect(patch.toString()).toBe(
    'diff --git a/a.py b/a.py\n' +
      'index 78981922613b2afb6025042ff6bd878ac1994e85..422c2b7ab3b3c668038da977e4e93a5fc623169c 100644\n' +
      '--- a/a.py\n+++ b/a.py\n@@ -1 +1,2 @@\n a\n+b\n',
  );
});

test.each<[string, Files, Files]>([
  ['no change', { a: 'x' }, { a: 'x' }],
  ['CRLF, a BOM and no final newline', { a: '\uFEFFa\r\nb' }, { a: '\uFEFFa\r\n\t😀 \r\nb' }],
  ['Latin-1 and UTF-16', { a: Buffer.from('ö\n', 'latin1') }, { a: Buffer.from('ö\n', 'utf16le') }],
  ['odd names', { 'données/a b.py': '1', '"q\\\n\t': '1' }, { 'größe .py': '', '-x': '2', '"q\\\n\t': '2' }],
  ['modes and symlinks', { a: 'x', b: symlink('a') }, { a: executable('x'), b: symlink('../c') }],
  ['a file that becomes a symlink', { a: 'x' }, { a: symlink('b') }],
  ['a file that becomes a folder', { a: 'x' }, { 'a/b': 'x' }],
  ['deleted files', { a: executable('x'), b: symlink('a'), c: '' }, {}],
  ['changed attributes', { a: '$Id: 1 $\r\n' }, { '.gitattributes': '* text ident\n', a: '$Id: 2 $\r\n' }],
])('round trip: %s', (_, before, after) => expectRoundTrip(treeOf(before), treeOf(after)));

test('any two trees make a round trip', async () => {
  const piece = fc.constantFrom('a', ' ', '\t', '\n', '\n', '\r\n', '\r', '\0', '\xff', '-- ', '\\', '@@ ');
  const file: fc.Arbitrary<TreeFile> = fc.record({
    bytes: fc.array(piece, { maxLength: 40 }).map((pieces) => Buffer.from(pieces.join(''), 'latin1')),
    mode: fc.constantFrom('file', 'file', 'executable', 'symlink'),
  });
  const path = fc.constantFrom('a.py', 'A.py', 'b c/größe.py', 'b c/d e', '.gitattributes.txt');
  const tree = fc
    .array(fc.tuple(path, file), { maxLength: 5 })
    .map((entries) => new Map(entries.map(([name, entry]) => [name, { ...entry }])));
  await fc.assert(fc.asyncProperty(tree, tree, expectRoundTrip), { seed: 7, numRuns: 15 });
});

test("another tool's rename applies", async () => {
  const patch = 'diff --git a/a b/b\nsimilarity index 100%\nrename from a\nrename to b\n';
  expect(await applyPatch(treeOf({ a: 'x' }), Buffer.from(patch))).toEqual(treeOf({ b: 'x' }));
});

const creation = (path: string): string =>
  `diff --git a/${path} b/${path}\nnew file mode 100644\n--- /dev/null\n+++ b/${path}\n@@ -0,0 +1 @@\n+x\n`;

test.each([
  ['--- a/a\n+++ b/a\n@@ -1 +1 @@\n-other\n+new\n', 'patch failed: a:1'],
  ['not a patch\n', /No valid patches|unrecognized input/],
  [creation('a'), 'already exists'],
  [creation('../out'), 'invalid path'],
  [creation('.git/config'), 'invalid path'],
  [creation('link/out'), 'beyond a symbolic link'],
  [creation('folder'), 'both a file and as a directory'],
])('a patch that does not fit is refused: %j', async (patch, cause) => {
  const applying = applyPatch(treeOf({ a: 'x\n', link: symlink('..'), 'folder/b': '' }), Buffer.from(patch));
  await expect(applying).rejects.toThrow(PatchError);
  await expect(applying).rejects.toThrow(cause);
});
