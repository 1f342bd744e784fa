import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkout } from '../../dataset/checkout.js';
import { taskTrees } from '../../dataset/files/task-trees.js';
import type { Dataset } from '../../dataset/read/dataset.js';
import { parseAddress } from '../../pipeline/source/address.js';
import { loadSource } from '../../pipeline/source/load.js';
import { readTree } from '../../tree/disk.js';
import { diffTrees } from '../../tree/patch.js';
import type { Tree } from '../../tree/tree.js';
import {
  executable,
  type Files,
  gitRepository,
  runGit,
  scratchFolder,
  setUserGitConfig,
  symlink,
  treeOf,
} from '../support/git-fixtures.js';
import { datasetWith, repo, repositoryFiles, taskFiles } from '../support/stored-task.js';

const CUT = { 'größe.py': '# $Id$\r\nx = 1', 'tests/données/test a.py': 'import x\n' };
const FEATURE = {
  'größe.py': '# $Id$\r\ndef area(): \r\n\tpass\r\nx = 1',
  'new.txt': Buffer.from('ö\n', 'latin1'),
};
const HIDDEN = { 'tests/données/test a.py': 'import x\ndef test_area(): pass \n\n' };
const AWKWARD = {
  '.gitattributes': '*.py text eol=crlf ident filter=upper\n*.txt working-tree-encoding=UTF-16\n',
  '.gitignore': 'ignored.txt\n',
  'ignored.txt': 'tracked\n',
  'run.sh': executable('#!/bin/sh\n'),
  link: symlink('run.sh'),
};
const STATEMENT = { 'TASK.md': '# Area\n' };

async function storeTask(others: Files = {}, generated: Files = {}): Promise<Dataset> {
  const files = taskFiles('t', {
    goldPatch: await diffTrees(treeOf(CUT), treeOf({ ...CUT, ...FEATURE })),
    testsPatch: await diffTrees(treeOf(CUT), treeOf({ ...CUT, ...HIDDEN })),
  });
  return datasetWith(repositoryFiles({ ...others, ...FEATURE, ...HIDDEN }, generated), files);
}

async function workTree(dir: string): Promise<Tree> {
  return new Map([...(await readTree(dir))].filter(([path]) => !path.startsWith('.git/')));
}

test('undoing the patches gives the three states of a task', async () => {
  const dataset = await storeTask();
  const files = await dataset.taskFiles(await dataset.task('t'));
  expect(await taskTrees(await dataset.repository(repo.dir), files)).toEqual({
    workspace: treeOf(CUT),
    withTests: treeOf({ ...CUT, ...HIDDEN }),
    solved: treeOf({ ...FEATURE, ...HIDDEN }),
  });
});

test("bytes survive attributes and the user's settings, and the patches apply in either order", async () => {
  const generated = { 'pkg/[v]ersion *.py': 'v = 1\n' };
  const dataset = await storeTask(AWKWARD, generated);
  const reference = await checkout(dataset, 't', scratchFolder());
  setUserGitConfig(
    '[core]\nautocrlf = true\n[apply]\nwhitespace = fix\n[init]\ndefaultBranch = other\n' +
      '[filter "upper"]\nclean = tr a-z A-Z\nsmudge = tr a-z A-Z\n',
  );

  for (const patches of [
    ['gold', 'tests'],
    ['tests', 'gold'],
  ]) {
    const { dir } = await checkout(dataset, 't', join(scratchFolder(), 'new/work space'));
    expect(await workTree(dir)).toEqual(treeOf({ ...AWKWARD, ...CUT, ...generated, ...STATEMENT }));
    expect((await loadSource(parseAddress(dir))).tree).toEqual(treeOf({ ...AWKWARD, ...CUT }));
    expect(runGit(dir, 'rev-list', '--all')).toBe(runGit(reference.dir, 'rev-parse', 'HEAD'));
    runGit(dir, 'add', '--renormalize', '.');
    expect(runGit(dir, 'status', '--porcelain')).toBe('');
    expect(existsSync(join(dir, '.git/hooks'))).toBe(false);

    for (const name of patches) runGit(dir, 'apply', join(dataset.dir, `tasks/t/${name}.patch`));
    expect(await workTree(dir)).toEqual(
      treeOf({ ...AWKWARD, ...FEATURE, ...HIDDEN, ...generated, ...STATEMENT }),
    );
  }
});

test('no git object holds the feature, though a tag and a side branch of the source do', async () => {
  const origin = await gitRepository({ ...FEATURE, ...HIDDEN });
  runGit(origin.dir, 'tag', 'v1');
  runGit(origin.dir, 'branch', 'side');
  const { tree } = await loadSource(parseAddress(origin.dir));
  const { dir } = await checkout(await storeTask(Object.fromEntries(tree)), 't', scratchFolder());

  expect(runGit(dir, 'for-each-ref', '--format=%(refname)')).toBe('refs/heads/main');
  expect(runGit(dir, 'cat-file', '--batch-all-objects', '--batch')).not.toContain('area');
  expect(runGit(dir, 'fsck', '--unreachable')).toBe('');
});

test("a repository's own TASK.md stays, and the statement takes the next name", async () => {
  const { dir, statement } = await checkout(await storeTask({ 'TASK.md': 'theirs' }), 't', scratchFolder());
  expect(statement).toBe('TASK.2.md');
  expect(await workTree(dir)).toEqual(treeOf({ ...CUT, 'TASK.md': 'theirs', 'TASK.2.md': '# Area\n' }));
  expect(runGit(dir, 'status', '--porcelain')).toBe('');
});

test('the statement stays out of status and diffs when .gitignore lets it in', async () => {
  const dataset = await storeTask({ '.gitignore': '!*.md\n!*.py\n' }, { 'version.py': 'v = 1\n' });
  const { dir } = await checkout(dataset, 't', scratchFolder());
  expect(runGit(dir, 'status', '--porcelain')).toBe('');
  for (const name of ['mine.py', 'TASK.md', 'version.py']) writeFileSync(join(dir, name), 'x\n');
  runGit(dir, 'add', '--all');
  expect(runGit(dir, 'diff', '--cached', '--name-only')).toBe('mine.py');
  expect(runGit(dir, 'diff', 'HEAD', '--name-only')).toBe('mine.py');
});

test('a folder that is not empty is refused untouched', async () => {
  const dir = scratchFolder();
  writeFileSync(join(dir, 'mine'), 'work');
  await expect(checkout(await storeTask(), 't', dir)).rejects.toThrow('is not empty');
  expect(await readTree(dir)).toEqual(treeOf({ mine: 'work' }));
});

test('a patch that does not fit is named, and nothing is written', async () => {
  const dataset = await storeTask();
  const path = join(dataset.dir, 'tasks/t/tests.patch');
  writeFileSync(path, readFileSync(path, 'utf8').replace('test_area', 'test_other'));
  const parent = scratchFolder();
  await expect(checkout(dataset, 't', join(parent, 'work'))).rejects.toThrow(
    'tasks/t/tests.patch is damaged',
  );
  expect(readdirSync(parent)).toEqual([]);
});
