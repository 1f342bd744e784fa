import { describe, expect, test } from 'vitest';
import type { Files } from '../../support/git-fixtures.js';
import { selectToy, type ToyOptions } from '../../support/toy/pipeline.js';
import { exported, feature, shop, tests } from '../../support/toy/shop.js';

async function ranking(files: Files, options?: ToyOptions): Promise<string[]> {
  return (await selectToy(files, options)).ranked.map(({ name }) => name);
}

test('what tests are about is proposed, largest first, and what none is about is not', async () => {
  const files = { ...shop, ...feature('refund', 11), 'src/unused.toy': exported('unused') };
  const { ranked, refused } = await selectToy(files);
  expect(ranked.map(({ name, lineCount }) => [name, lineCount])).toEqual([
    ['discount', 12],
    ['refund', 11],
    ['shipping', 10],
  ]);
  expect(refused).toEqual([]);
});

test('a large feature comes first, but last in the quick sample of --max-tasks', async () => {
  const files = { ...feature('ledger', 401), ...feature('refund', 400), ...feature('shipping') };
  expect(await ranking(files)).toEqual(['ledger', 'refund', 'shipping']);
  expect(await ranking(files, { maxTasks: 2 })).toEqual(['refund', 'shipping', 'ledger']);
});

test('a sample of a large suite puts off what over a twentieth of it reaches, the most reached longest', async () => {
  const reachedBy = (name: string, lines: number, count: number): Files => ({
    ...feature(name, lines),
    [`src/${name}.test.toy`]: tests(count, `${name}Works`, `call ${name}`),
  });
  const files = { ...reachedBy('ledger', 30, 51), ...reachedBy('refund', 20, 6), ...reachedBy('tax', 10, 3) };
  const bySize = ['ledger', 'refund', 'tax'];
  expect(await ranking(files, { maxTasks: 2, hasLargeSuite: true })).toEqual(bySize.toReversed());
  expect(await ranking(files, { maxTasks: 2 })).toEqual(bySize);
  expect(await ranking(files, { hasLargeSuite: true })).toEqual(bySize);
});

test("the project's features come before those of its scripts and tutorials", async () => {
  const files = {
    ...feature('release', 90, 'scripts'),
    ...feature('tour', 80, 'docs_src'),
    ...feature('refund'),
  };
  expect(await ranking(files)).toEqual(['refund', 'release', 'tour']);
});

test('a private function comes last in the sample of --max-tasks', async () => {
  const files = { ...feature('ledger', 40), ...feature('refund', 20) };
  const hidden = { ...files, 'src/ledger.toy': `${files['src/ledger.toy']}`.replace('export ', '') };
  expect(await ranking(files, { maxTasks: 1 })).toEqual(['ledger', 'refund']);
  expect(await ranking(hidden, { maxTasks: 1 })).toEqual(['refund', 'ledger']);
});

test('the seed decides among features of one size, and the order of the files does not', async () => {
  const entries = ['audit', 'basket', 'coupon', 'invoice', 'refund'].flatMap((name) =>
    Object.entries(feature(name)),
  );
  const first = await ranking(Object.fromEntries(entries));
  expect(await ranking(Object.fromEntries(entries.toReversed()))).toEqual(first);
  expect(await ranking(Object.fromEntries(entries), { seed: 1 })).not.toEqual(first);
});

test('a feature that just meets --min-lines and --min-tests is taken', async () => {
  expect(await ranking(shop, { minLines: 12, minTests: 3 })).toEqual(['discount']);
});

test('a test that fails on the source does not count', async () => {
  const files = {
    ...shop,
    'src/discount.test.toy':
      tests(2, 'discountApplies', 'call discount') + tests(1, 'discountBreaks', 'call discount', 'throw'),
  };
  expect((await selectToy(files)).refused).toMatchObject([
    { candidate: { name: 'discount' }, refusal: { reason: 'too-few-tests' } },
  ]);
});

describe('--tests', () => {
  test('keeps to the features of some test files', async () => {
    expect(await ranking(shop, { tests: ['ship*'] })).toEqual(['shipping']);
  });

  test('is an error if it matches nothing', async () => {
    await expect(ranking(shop, { tests: ['spec'] })).rejects.toThrow('No test file matches spec.');
  });
});

describe('--feature', () => {
  test('gives one candidate, even one that would be refused as too central', async () => {
    const files = {
      ...shop,
      'src/discount.test.toy': tests(2, 'discountApplies', 'call discount'),
      'src/checkout.toy': exported('checkout', 'call discount'),
      'src/checkout.test.toy': tests(9, 'checkoutWorks', 'call checkout'),
    };
    expect(await ranking(files)).not.toContain('discount');
    expect(await ranking(files, { feature: 'src/discount.toy::discount' })).toEqual(['discount']);
  });

  test.each([
    ['discount.toy', 'the repository has no discount.toy. Did you mean src/discount.toy?'],
    ['src/discount.toy::discont', 'does not define discont. Did you mean discount?'],
    ['src/discount.test.toy', 'has no source code to remove'],
  ])('%s is an error', async (feature, message) => {
    await expect(ranking(shop, { feature })).rejects.toThrow(message);
  });
});
