import { describe, expect, test } from 'vitest';
import { GATE_NAMES, taskSchema } from '../../../dataset/schema/task.js';
import { assembleTask } from '../../../pipeline/store/task.js';
import { repo, repositoryFiles } from '../../support/stored-task.js';
import { namesOf, verifiedDiscount } from '../../support/toy/pipeline.js';
import { DISCOUNT_TESTS, SHIPPING_TESTS, shop, tests } from '../../support/toy/shop.js';

const CART = 'src/cart.test.toy';
const EXTRA = `${CART}::extra1`;
const withExtra = (...body: string[]) => ({ ...shop, [CART]: tests(1, 'extra', ...body) });

describe('a language with only what the seam requires', () => {
  test('passes every gate', async () => {
    const { gates, lists, required } = await verifiedDiscount(shop);
    expect(GATE_NAMES.filter((name) => gates[name]?.status !== 'passed')).toEqual([]);
    expect(lists).toEqual({
      failToPass: DISCOUNT_TESTS,
      hiddenPassToPass: [],
      visiblePassToPass: SHIPPING_TESTS,
    });
    expect(namesOf(required)).toEqual(['discount']);
  });

  test('gets a statement in its own terms, which names no helper', async () => {
    const { full } = (await verifiedDiscount(shop)).statement.specs;
    expect(full).toContain('```toy\nexport fn discount {');
    expect(full).toContain('ten percent off');
    expect(full).not.toMatch(/roundDown|python|pytest/i);
  });

  test('gives a task that records what the language lacks', async () => {
    const origin = { repo, environment: repositoryFiles({}).environment.settings };
    const { task } = assembleTask(origin, await verifiedDiscount(shop));
    expect(taskSchema.parse(task)).toMatchObject({ unsupported: ['examples', 'mutants'], strength: null });
  });
});

describe('a use that neither the parser nor the trace saw', () => {
  test('of the feature: the test is hidden too', async () => {
    const { lists } = await verifiedDiscount(withExtra('spawn discount'));
    expect(lists).toMatchObject({
      failToPass: [...DISCOUNT_TESTS, EXTRA],
      visiblePassToPass: SHIPPING_TESTS,
    });
  });

  test('of a helper, in a visible test: the helper is given back', async () => {
    const { candidate, lists } = await verifiedDiscount(withExtra('spawn roundDown'));
    expect(namesOf(candidate.removed)).toEqual(['discount']);
    expect(lists.visiblePassToPass).toContain(EXTRA);
  });

  test('of a private helper, in one hidden test: that test is excluded', async () => {
    const { required, excluded, flags } = await verifiedDiscount(
      withExtra('call discount', 'spawn roundDown'),
    );
    expect(namesOf(required)).toEqual(['discount']);
    expect(excluded).toEqual([{ test: EXTRA, reason: 'it depends on the name of a helper' }]);
    expect(flags).not.toContain('white-box');
  });
});

describe('flags', () => {
  test('white-box: most hidden tests call a private helper, so its name joins the interface', async () => {
    const { required, excluded, flags } = await verifiedDiscount({
      ...shop,
      [CART]: tests(3, 'extra', 'call roundDown', 'expect "rounded"'),
    });
    expect(namesOf(required)).toEqual(['discount', 'roundDown']);
    expect(excluded).toEqual([]);
    expect(flags).toContain('white-box');
  });

  test('unguarded: no test is left to guard the rest', async () => {
    const alone = Object.fromEntries(
      Object.entries(shop).filter(([file]) => !file.includes('shipping.test')),
    );
    expect((await verifiedDiscount(shop)).flags).not.toContain('unguarded');
    expect((await verifiedDiscount(alone)).flags).toContain('unguarded');
  });
});
