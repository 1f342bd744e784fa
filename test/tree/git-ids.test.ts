import { expect, test } from 'vitest';
import { git } from '../../tree/git.js';
import { commitId } from '../../tree/git-ids.js';
import { commitTrees, withScratchRepository } from '../../tree/git-objects.js';
import { executable, symlink, treeOf } from '../support/git-fixtures.js';

const awkward = {
  'a/b/c': '',
  'a.b': '1',
  'a-b/c': '2',
  a0: executable('3'),
  '😀': symlink('a'),
  '～/é': '4',
};

test.each([{}, awkward])("a commit's id is the one that git gives: %#", async (files) => {
  const main = treeOf(files);
  const expected = await withScratchRepository(async (context) => {
    await commitTrees(context, { main });
    return git(context, ['rev-parse', 'main']);
  });
  expect(commitId(main)).toBe(expected);
});
