import { readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { openDataset } from '../../index.js';
import { writeTree } from '../../tree/disk.js';
import { type Carved, carve } from '../support/extraction.js';
import { executable, runGit, symlink, treeOf } from '../support/git-fixtures.js';
import { repositoryOf, shop } from '../support/shop.js';
import { checkOut, expectSound } from '../support/soundness.js';

const lines = (ending: string, ...rows: string[]) => rows.join(ending);

/** The feature's three functions are in three files, each with its own kind of bytes. */
const feature = {
  'shop/maße/__init__.py': '',
  'shop/maße/größe.py': lines(
    '\r\n',
    '\uFEFFSMILE = "😀😀"',
    '',
    '',
    'def fläche(breite, höhe):',
    '\t"""Width times height 📐"""',
    '\treturn breite * höhe',
  ),
  'shop/maße/latin.py': Buffer.from(
    '# coding: latin-1\n# Größe\n\n\ndef umfang(a, b):\n    """Ränder: twice the sum."""\n    return 2 * (a + b)\n',
    'latin1',
  ),
  'shop/maße/sjis.py': Buffer.from(
    '# coding: shift_jis\n\n\ndef double(a):\n    """Twice a: \x93\xfa\x96\x7b"""\n    return a + a\n',
    'latin1',
  ),
  'tests/données/mes tests/test_größe.py': lines(
    '\r\n',
    'from shop.maße import größe, latin, sjis',
    '',
    'def test_smile():',
    '\tassert len(größe.SMILE) == 2',
    '',
    'def test_fläche():',
    '\tassert größe.fläche(2, 3) == 6',
    '',
    'def test_umfang():',
    '\tassert latin.umfang(2, 3) == 10',
    '',
    'def test_double():',
    '\tassert sjis.double(2) == 4',
  ),
};

const untouched = {
  'ignored.txt': 'tracked all the same\n',
  'private/notes.txt': 'not in archives\n',
  'version.txt': '$Format:%H$ $Id$\n',
  'windows.txt': 'one\ntwo\n',
  'model.bin': `version https://git-lfs.github.com/spec/v1\noid sha256:${'0'.repeat(64)}\nsize 12\n`,
  'shop/old.py': 'def greet():\n    print "hello"\n',
  'shop/mac.py': 'def one():\r    return 1\rdef two():\r    return 2\r',
};

async function awkwardRepository(): Promise<string> {
  const repo = await repositoryOf(
    {
      ...shop,
      ...feature,
      ...untouched,
      '.gitignore': 'ignored.txt\nlatin.py\n',
      'run.sh': executable('#!/bin/sh\n'),
      'shop/alias.py': symlink('prices.py'),
      dangling: symlink('nowhere'),
    },
    'my shop',
  );
  // Added last, so that the blobs above keep the bytes that they were given.
  const attributes = lines(
    '\n',
    'private export-ignore',
    'version.txt export-subst ident',
    'windows.txt eol=crlf',
    '*.py text=auto',
    '*.bin filter=lfs',
  );
  await writeTree(repo, treeOf({ '.gitattributes': attributes }));
  runGit(repo, 'add', '.gitattributes');
  runGit(repo, 'update-index', '--add', '--cacheinfo', `160000,${'1'.repeat(40)},vendor/library`);
  runGit(repo, 'commit', '--message=Add attributes and a submodule');
  runGit(repo, 'tag', 'v1.0');
  runGit(repo, 'branch', 'side');
  return repo;
}

describe('odd bytes, names and git settings', () => {
  let carved: Carved;
  let workspace: string;
  beforeAll(async () => {
    carved = await carve(await awkwardRepository(), 'shop/maße');
    workspace = await checkOut(carved);
  });

  test('a feature is cut from files of every encoding, and its tests keep their names', () => {
    expect(carved.task.removed.map(({ file, name }) => `${file}::${name}`)).toEqual(
      expect.arrayContaining([
        'shop/maße/größe.py::fläche',
        'shop/maße/latin.py::umfang',
        'shop/maße/sjis.py::double',
      ]),
    );
    expect(carved.task.fail_to_pass).toContain('tests/données/mes tests/test_größe.py::test_fläche');
  });

  test('the task is sound, and the source comes back byte for byte', () => expectSound(carved));

  test("the workspace has the commit's bytes, whatever the attributes and ignore rules say", () => {
    for (const [path, text] of Object.entries(untouched)) {
      expect(readFileSync(join(workspace, path), 'utf8'), path).toBe(text);
    }
    expect(readlinkSync(join(workspace, 'shop/alias.py'))).toBe('prices.py');
  });

  test('a warning names the submodule and the LFS file', () => {
    expect(carved.stderr).toMatch(/^warning: .*Submodules are left out.*: vendor\/library\.$/m);
    expect(carved.stderr).toMatch(/^warning: .*LFS.*: model\.bin\.$/m);
  });

  test('no git object holds the feature, though a tag and a side branch of the source do', () => {
    const objects = runGit(workspace, 'cat-file', '--batch-all-objects', '--batch');
    expect(objects).toContain('return sum(prices)');
    expect(objects).not.toMatch(/return breite|2 \* \(a \+ b\)|def test_umfang/);
    expect(runGit(workspace, 'rev-list', '--all', '--count')).toBe('1');
  });

  test('a file that Python rejects or the parser misreads is left alone, with a note', async () => {
    const candidates = await (await openDataset(carved.dataset)).candidates();
    const leftAlone = candidates.filter(({ verdict }) => verdict === 'left-alone');
    expect(leftAlone.flatMap(({ files }) => files).sort()).toEqual(['shop/mac.py', 'shop/old.py']);
    expect(carved.stderr).toContain('shop/old.py is left alone: Python rejects it');
    expect(carved.stderr).toContain('shop/mac.py is left alone: the parser');
  });
});
