import { expect, test } from 'vitest';
import { selectCandidates } from '../../../pipeline/select/select.js';
import type { Files } from '../../support/git-fixtures.js';
import { analyseToy } from '../../support/toy/pipeline.js';
import { exported, feature, filler, tests } from '../../support/toy/shop.js';

async function groupsIn(files: Files, hasProseTitles: boolean): Promise<string[]> {
  const { graph, subjects, settings } = await analyseToy({ ...files, ...feature('shipping') });
  const codebase = { ...graph.codebase, conventions: { ...graph.codebase.conventions, hasProseTitles } };
  return selectCandidates({ ...graph, codebase }, subjects, settings)
    .ranked.filter(({ anchor }) => anchor.seeds.length > 1)
    .map(({ anchor }) => anchor.seeds.map(({ name }) => name).join());
}

const source = (name: string): string => exported(name, ...filler(name, 5), `say "${name}"`);
const testsOf = (name: string): string => tests(3, `${name}Works`, `call ${name}`, `expect "${name}"`);

test('neighbours that share a word must share their test file too', async () => {
  const code = { 'src/utils.toy': source('sendFile') + source('sendStatus') };
  const apart = { ...code, 'src/a.test.toy': testsOf('sendFile'), 'src/b.test.toy': testsOf('sendStatus') };
  const together = { ...code, 'src/a.test.toy': testsOf('sendFile') + testsOf('sendStatus') };
  expect(await groupsIn(apart, false)).toEqual([]);
  expect(await groupsIn(together, false)).toEqual(['sendFile,sendStatus']);
});

test('where titles are prose, the word must also have the same place in both names', async () => {
  const files = {
    'src/utils.toy': source('sendFile') + source('retrySendLater'),
    'src/a.test.toy': testsOf('sendFile') + testsOf('retrySendLater'),
  };
  expect(await groupsIn(files, false)).toEqual(['sendFile,retrySendLater']);
  expect(await groupsIn(files, true)).toEqual([]);
});
