import { expect, test } from 'vitest';
import type { Codebase } from '../../../extractors/seam/codebase.js';
import { verifyStandalone } from '../../../pipeline/standalone/verify.js';
import type { Tree } from '../../../tree/tree.js';
import { type Files, treeOf } from '../../support/git-fixtures.js';
import { historyOf } from '../../support/toy/history.js';
import { analyseToy, candidateOf, keepPatchesInMemory } from '../../support/toy/pipeline.js';
import { toyProject } from '../../support/toy/project.js';
import { DISCOUNT_TESTS, exported, feature, shop } from '../../support/toy/shop.js';

type Move = Codebase['extractStandalone'];

const moveTo =
  (tree: Tree): Move =>
  () => ({ status: 'moved', tree, pathOf: (path) => path });
const alone = treeOf({
  'src/discount.toy': shop['src/discount.toy'],
  'src/discount.test.toy': shop['src/discount.test.toy'],
});

/** Gives Toy the two parts of level 2, or only one of them. */
async function verify(abilities: { move?: Move; standalone?: typeof toyProject }, files: Files = shop) {
  keepPatchesInMemory();
  const analysis = await analyseToy(files);
  analysis.graph.codebase.extractStandalone = abilities.move;
  analysis.project.standalone = abilities.standalone;
  return verifyStandalone(analysis, candidateOf(analysis, 'src/discount.toy'));
}

test('a language with both parts gives a task with no visible test', async () => {
  expect(await verify({ move: moveTo(alone), standalone: toyProject })).toMatchObject({
    status: 'verified',
    level: 2,
    lists: { failToPass: DISCOUNT_TESTS, visiblePassToPass: [] },
  });
});

test.each([
  ['Project.standalone', { move: moveTo(alone) }],
  ['Codebase.extractStandalone', { standalone: toyProject }],
])('a language without %s has no level 2', async (_, abilities) => {
  expect(await verify(abilities)).toMatchObject({
    reason: 'not-movable',
    detail: 'its language has no level 2',
  });
});

test("the language's own reason is passed on", async () => {
  const move: Move = () => ({ status: 'impossible', reason: 'it has native code' });
  expect(await verify({ move, standalone: toyProject })).toMatchObject({
    reason: 'not-movable',
    detail: 'it has native code',
  });
});

test('tests that fail once they are moved are a refusal, and no error', async () => {
  const move = moveTo(treeOf({ 'src/discount.test.toy': shop['src/discount.test.toy'] }));
  expect(await verify({ move, standalone: toyProject })).toMatchObject({
    reason: 'not-movable',
    detail: expect.stringContaining('its tests fail apart from the repository'),
  });
});

test('a small feature that needs much other code is too large', async () => {
  const files = {
    ...shop,
    ...feature('engine', 100),
    'src/discount.toy': exported('discount', 'call engine', 'say "ten percent off"'),
  };
  expect(await verify({ move: moveTo(alone), standalone: toyProject }, files)).toMatchObject({
    reason: 'too-large',
    detail: 'with all that it needs, it has 104 lines of code, and the limit is 68',
  });
});

test('--since counts the older code that the reference needs', async () => {
  const history = historyOf(shop, { '2025-06-01': ['src/discount.toy:1-6'] });
  const analysis = await analyseToy(shop, { history, since: '2025-01-01' });

  expect(await verifyStandalone(analysis, candidateOf(analysis, 'src/discount.toy'))).toMatchObject({
    reason: 'too-old',
  });
});
