import { expect, test } from 'vitest';
import { readPatch } from '../../../evaluation/grade/read-patch.js';
import { diffTrees } from '../../../tree/patch.js';
import { outlinePatch } from '../../../tree/patch-sections.js';
import { treeOf } from '../../support/git-fixtures.js';

const start = treeOf({ 'a.py': 'one\n', 'big.txt': 'x'.repeat(1 << 20) });
const read = (patch: string | Buffer) => readPatch(start, start, Buffer.from(patch));

const EDIT = 'diff --git a/a.py b/a.py\n--- a/a.py\n+++ b/a.py\n@@ -1 +1 @@\n-one\n+two\n';
const header = (path: string): string => `diff --git a/${path} b/${path}\nnew file mode 100644\n`;
const created = (path: string): string => `${header(path)}--- /dev/null\n+++ b/${path}\n@@ -0,0 +1 @@\n+x\n`;
const stub = (path: string): string =>
  `${header(path)}index 0000000..1234567\nBinary files /dev/null and b/${path} differ\n`;

test.each([
  ['a hunk that is longer than it says', `${created('b.py')}+y\n`, 7],
  ['a removal after its hunk', `${EDIT} context\n-gone\n`, 8],
  ['a file whose diff is indented', EDIT + created('b.py').replace(/^/gm, '  '), 7],
  ['a file without a hunk header', `${EDIT}${header('b.py')}--- /dev/null\n+++ b/b.py\n+x\n`, 11],
  ['a file that plain diff only names', `${EDIT}Only in b: new.py\n`, 7],
])('git would pass over %s, so the patch is refused', async (_, patch, line) => {
  expect(await read(patch)).toEqual({ refused: expect.stringContaining(`Line ${line} of the patch`) });
});

test.each([
  ['prose and a fence', `I did this:\n- one thing\n\`\`\`diff\n${EDIT}\`\`\`\nDone.\n`],
  ['a mail', `From ${'a'.repeat(40)} Mon Sep 17\n\n+ a point\n---\n a.py | 2 +-\n\n${EDIT}-- \n2.39.5\n`],
  ['no git header', EDIT.slice(EDIT.indexOf('---'))],
])('a patch with %s is applied', async (_, patch) => {
  expect(await read(patch)).toEqual({
    tree: new Map([...start, ...treeOf({ 'a.py': 'two\n' })]),
    litter: [],
  });
});

test('lines of a file that look like headers are lines of the file', async () => {
  const after = new Map([
    ...start,
    ...treeOf({ 'a.py': `++ b/x\n${EDIT}no newline`, 'ä b.bin': Buffer.of(0, 1) }),
  ]);
  expect(await read(await diffTrees(start, after))).toEqual({ tree: after, litter: [] });
});

test('litter is left out even where the patch lacks its content', async () => {
  const litter = ['__pycache__/a.cpython-312.pyc', '.coverage', 'my env/pyvenv.cfg', 'my env/lib/fast.so'];
  expect(await read(litter.map(stub).join('') + EDIT)).toMatchObject({ litter, tree: { size: 2 } });
  expect(await read(stub('logo.png') + EDIT)).toEqual({ refused: expect.stringContaining('binary') });
});

test('a small patch that expands is refused before git reads it', async () => {
  const literal = `${header('zeros')}index ${'0'.repeat(40)}..${'1'.repeat(40)}\nGIT binary patch\nliteral ${2 ** 31}\nAc$@\n\n`;
  const copies = Array.from(
    { length: 100 },
    (_, n) => `diff --git a/big.txt b/c${n}\ncopy from big.txt\ncopy to c${n}\n`,
  );
  for (const patch of [literal, copies.join('')])
    expect(await read(patch)).toEqual({ refused: 'What the patch expands to is larger than 64 MB.' });
});

test("a binary delta counts with its result's size", async () => {
  const data = Buffer.from(Array.from({ length: 5000 }, (_, n) => (n * n) % 251));
  const patch = await diffTrees(treeOf({ data }), treeOf({ data: Buffer.concat(Array(200).fill(data)) }));
  expect(String(patch)).toContain('\ndelta ');
  expect(outlinePatch(patch).sections[0].binaryBytes).toBeGreaterThanOrEqual(1_000_000);
});
