import { expect, test } from 'vitest';
import { screen } from '../../../pipeline/select/screen.js';
import { analyseToy, candidateOf } from '../../support/toy/pipeline.js';
import { onLoad, shop } from '../../support/toy/shop.js';

/** Screens all of `discount.toy`, where another file needs some of its names in order to load. */
async function screenNeeding(...names: string[]): Promise<ReturnType<typeof screen>> {
  const menu = onLoad('menu', 'call shipping', ...names.map((name) => `if never call ${name}`));
  const analysis = await analyseToy({ ...shop, 'src/index.toy': menu });
  const candidate = candidateOf(analysis, 'src/discount.toy');
  // A feature that was asked for by name is spared this limit.
  const discovered = { ...candidate, anchor: { ...candidate.anchor, kind: 'module' as const } };
  return screen(analysis.graph, discovered, analysis.settings);
}

test('a feature may leave as many stubs as its language allows, and no more', async () => {
  expect(await screenNeeding('discount')).toBeUndefined();
  expect(await screenNeeding('discount', 'roundDown')).toMatchObject({
    reason: 'needed-at-import',
    detail: 'imports need 2 of its names, which would stay as stubs',
  });
});
