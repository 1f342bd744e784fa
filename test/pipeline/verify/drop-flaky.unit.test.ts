import { expect, test } from 'vitest';
import { dropFlaky } from '../../../pipeline/verify/drop-flaky.js';
import { analyseToy, verifiedDiscount } from '../../support/toy/pipeline.js';
import { DISCOUNT_TESTS, SHIPPING_TESTS, shop } from '../../support/toy/shop.js';

const [HIDDEN = ''] = DISCOUNT_TESTS;
const [VISIBLE = ''] = SHIPPING_TESTS;

async function drop(flaky: string[], minTests: number): Promise<ReturnType<typeof dropFlaky>> {
  const verdicts = { verified: [await verifiedDiscount(shop)], refused: [], flaky: new Set(flaky) };
  return dropFlaky(verdicts, (await analyseToy(shop)).baseline, minTests);
}

test("flaky tests leave a task's lists, and the hidden one is excluded with the reason", async () => {
  expect((await drop([VISIBLE, HIDDEN], 2)).verified).toMatchObject([
    {
      lists: { failToPass: DISCOUNT_TESTS.slice(1), visiblePassToPass: SHIPPING_TESTS.slice(1) },
      excluded: [{ test: HIDDEN, reason: expect.stringContaining('passes in some runs and not in others') }],
    },
  ]);
});

test('they leave the baseline, in a fixed order', async () => {
  expect((await drop([VISIBLE, HIDDEN], 2)).record).toMatchObject({
    stable_tests: 4,
    left_out: [
      { test: HIDDEN, kind: 'flaky' },
      { test: VISIBLE, kind: 'flaky' },
    ],
  });
});

test('a task that is left with too few tests is refused', async () => {
  expect(await drop([HIDDEN], 3)).toMatchObject({
    verified: [],
    refused: [{ candidate: { name: 'discount' }, refusal: { reason: 'too-few-tests' } }],
  });
});
