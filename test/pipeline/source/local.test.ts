import { rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { UsageError } from '../../../base/errors.js';
import { parseAddress } from '../../../pipeline/source/address.js';
import { loadSource } from '../../../pipeline/source/load.js';
import type { Source } from '../../../pipeline/source/source.js';
import { readTree, writeTree } from '../../../tree/disk.js';
import {
  commitFiles,
  executable,
  gitRepository,
  runGit,
  scratchFolder,
  setVariable,
  symlink,
  treeOf,
} from '../../support/git-fixtures.js';

const load = (dir: string, ref?: string): Promise<Source> => loadSource(parseAddress(dir), { ref });

test("the tree is the commit's blobs and modes, whatever the attributes and ignore rules say", async () => {
  const files = {
    '.gitattributes': 'hidden.py export-ignore\nversion.py export-subst\n*.bat eol=crlf\n',
    '.gitignore': 'ignored.py\n',
    'hidden.py': 'x\r\n',
    'version.py': '"$Format:%H$"\n',
    'run.bat': 'a\nb\n',
    'ignored.py': Buffer.from([0xf6, 0, 10]),
    'tests/données/größe "1".py': '',
    'run.sh': executable('#!/bin/sh\n'),
    link: symlink('../outside'),
  };
  const { dir, commit } = await gitRepository(files);
  expect(await load(dir)).toEqual({
    git: expect.objectContaining({ cwd: dir }),
    name: 'local/my project',
    url: dir,
    commit,
    license: null,
    tag: undefined,
    time: new Date(runGit(dir, 'log', '--format=%cI')).toISOString(),
    day: new Date(runGit(dir, 'log', '--format=%cI')).toISOString().slice(0, 10),
    tree: treeOf(files),
    warnings: [],
  });
});

test('uncommitted changes are named and left out, and the folder is not written to', async () => {
  const { dir } = await gitRepository({ 'a.py': 'old', 'b.py': 'same' });
  await writeTree(dir, treeOf({ 'a.py': 'newer', 'c.py': '' }));
  utimesSync(join(dir, 'b.py'), 1, 1);
  const before = await readTree(dir);
  const source = await load(dir);
  expect(source.tree).toEqual(treeOf({ 'a.py': 'old', 'b.py': 'same' }));
  expect(source.warnings).toEqual(['The commit is used, so uncommitted changes are left out: a.py, c.py.']);
  expect(await readTree(dir)).toEqual(before);
});

test('submodules and LFS pointers are named', async () => {
  const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${'a'.repeat(64)}\nsize 9\n`;
  const { dir, commit } = await gitRepository({ 'data/big.bin': pointer });
  runGit(dir, 'update-index', '--add', '--cacheinfo', `160000,${commit},vendor/lib`);
  runGit(dir, 'commit', '--message=Submodule');
  const { tree, warnings } = await load(dir);
  expect([...tree.keys()]).toEqual(['data/big.bin']);
  expect(warnings).toContainEqual(expect.stringMatching(/^Submodules .*: vendor\/lib\.$/));
  expect(warnings).toContainEqual(expect.stringMatching(/^Git LFS .*: data\/big\.bin\.$/));
});

test('a clone may lack the content of a picture, but not that of code', async () => {
  const { dir } = await gitRepository({ 'a.gif': 'picture', 'b.js': 'code' });
  const forget = (path: string) =>
    rmSync(join(dir, '.git/objects', runGit(dir, 'rev-parse', `HEAD:${path}`).trim().replace(/^../, '$&/')));
  forget('a.gif');
  const { tree, warnings } = await load(dir);
  expect(tree).toEqual(treeOf({ 'b.js': 'code' }));
  expect(warnings).toContainEqual(expect.stringMatching(/^The clone lacks .*: a\.gif\.$/));
  forget('b.js');
  await expect(load(dir)).rejects.toThrow('lacks the content of b.js');
});

test('a ref picks the commit, in a bare repository too, even from inside a git hook', async () => {
  const { dir, commit } = await gitRepository({ a: '1' });
  runGit(dir, 'tag', '--annotate', '--message=Release', 'v1.0');
  const head = await commitFiles(dir, { a: '2' });
  runGit(dir, 'tag', 'nightly');
  const bare = join(scratchFolder(), 'shapes.git');
  runGit(dir, 'clone', '--bare', dir, bare);
  setVariable('GIT_DIR', scratchFolder());

  expect(await load(dir, 'v1.0')).toMatchObject({ commit, tree: treeOf({ a: '1' }) });
  expect(await load(bare)).toMatchObject({ name: 'local/shapes', commit: head, tag: 'v1.0', warnings: [] });
  await expect(load(dir, '--all')).rejects.toThrow(UsageError);
  await expect(load(dir, 'nope')).rejects.toThrow('has no branch, tag or commit "nope"');
});

test('a repository without a commit, or a broken one, gets a clear error', async () => {
  const dir = scratchFolder();
  runGit(dir, 'init');
  await expect(load(dir)).rejects.toThrow('has no commit');
  rmSync(join(dir, '.git/HEAD'));
  await expect(load(dir)).rejects.toThrow(`Git cannot read ${dir}`);
});

test('a plain folder loses ignored files, environments, caches, secrets and datasets', async () => {
  const kept = {
    '.gitignore': '*.log\n!keep.log\n!.env\n',
    '.env.example': 'KEY=\n',
    'keep.log': '',
    'pkg/.gitignore': '/local.py\n',
    'pkg/venv/größe.py': 'a\r\n',
    'run.sh': executable(''),
    link: symlink('pkg'),
  };
  const dropped = [
    'a.log',
    'pkg/local.py',
    '.env',
    'pkg/.env.local',
    'my env/pyvenv.cfg',
    'my env/lib/x.py',
    'pkg/__pycache__/a.pyc',
    '.pytest_cache/x',
    'out/repos/r/source.tar.gz',
    'out/tasks/t/gold.patch',
  ];
  const [clean, used] = [scratchFolder(), scratchFolder()];
  await writeTree(clean, treeOf(kept));
  await writeTree(used, treeOf({ ...kept, ...Object.fromEntries(dropped.map((path) => [path, 'x'])) }));

  const source = await load(used);
  expect(source.tree).toEqual(treeOf(kept));
  expect(source.commit).toMatch(/^[0-9a-f]{40}$/);
  expect((await load(clean, source.commit)).commit).toBe(source.commit);
  writeFileSync(join(clean, 'keep.log'), 'changed');
  expect((await load(clean)).commit).not.toBe(source.commit);
  await expect(load(clean, 'main')).rejects.toThrow('is not the root of a git repository');
});

test('a folder inside a repository is a plain folder', async () => {
  const { dir } = await gitRepository({ 'example/a.py': 'old', 'other.py': '' });
  writeFileSync(join(dir, 'example/a.py'), 'new');
  expect(await load(join(dir, 'example'))).toMatchObject({
    name: 'local/example',
    tree: treeOf({ 'a.py': 'new' }),
    warnings: [],
  });
});
