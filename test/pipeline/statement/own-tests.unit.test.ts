import { expect, test } from 'vitest';
import { ownTests } from '../../../pipeline/statement/evidence/own-tests.js';
import type { Files } from '../../support/git-fixtures.js';
import { analyseToy, candidateOf } from '../../support/toy/pipeline.js';
import { DISCOUNT_TESTS, shop, tests } from '../../support/toy/shop.js';

const till = (name: string) => ({
  'src/till.test.toy': tests(1, name, 'call discount', 'expect "ten percent off"'),
});

async function ownAmong(files: Files) {
  const analysis = await analyseToy(files);
  const candidate = candidateOf(analysis, 'src/discount.toy::discount');
  return [...ownTests(analysis.graph, { ...candidate, about: candidate.reaching })];
}

test('a test that only uses the feature is not one of its own', async () => {
  expect(await ownAmong({ ...shop, ...till('opens') })).toEqual(DISCOUNT_TESTS);
});

test('one that is named after it is, in any file', async () => {
  expect(await ownAmong({ ...shop, ...till('givesDiscount') })).toEqual([
    ...DISCOUNT_TESTS,
    'src/till.test.toy::givesDiscount1',
  ]);
});

test('where none is named after it, all that are about it count', async () => {
  expect(await ownAmong({ ...shop, 'src/discount.test.toy': '', ...till('opens') })).toEqual([
    'src/till.test.toy::opens1',
  ]);
});
