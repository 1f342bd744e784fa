import { describe, expect, test, vi } from 'vitest';
import { fileOfTest } from '../../../dataset/schema/test-id.js';
import type { RunRequest } from '../../../extractors/seam/test-run.js';
import type { Hiding } from '../../../pipeline/select/hide.js';
import { listVisible } from '../../../pipeline/verify/visible.js';
import type { Tree } from '../../../tree/tree.js';
import type { Files } from '../../support/git-fixtures.js';
import { FAIL } from '../../support/test-run.js';
import { analyseToy, candidateOf, verifiedDiscount, verifyDiscount } from '../../support/toy/pipeline.js';
import { runToyTests } from '../../support/toy/runner.js';
import { DISCOUNT_TESTS, exported, SHIPPING_TESTS, shop, tests } from '../../support/toy/shop.js';

const NEAR = 'src/tax.test.toy::taxWorks1';
const small = {
  ...shop,
  'src/tax.toy': exported('tax', 'call roundDown'),
  'src/tax.test.toy': tests(1, 'taxWorks', 'call tax') + tests(1, 'taxBreaks', 'throw'),
};
const FAR_FILES = Array.from({ length: 11 }, (_, index) => `src/far${index}.test.toy`);
const large = {
  ...small,
  ...Object.fromEntries(FAR_FILES.map((file) => [file, tests(100, 'far', 'call shipping')])),
};

async function list(files: Files, maxP2p?: number) {
  const analysis = await analyseToy(files, { maxP2p });
  const candidate = candidateOf(analysis, 'src/discount.toy::discount');
  return listVisible(analysis, candidate, candidate.hiding as Hiding);
}

test('a small suite lists all the stable tests that are not hidden', async () => {
  expect(await list(small)).toEqual({ tests: [...SHIPPING_TESTS, NEAR], unlisted: 0 });
});

test("past --max-p2p, those nearest the cut stay, in the suite's order", async () => {
  expect(await list(small, 2)).toEqual({ tests: [expect.stringContaining('shipping'), NEAR], unlisted: 2 });
});

test('a large suite lists the nearest tests, and some of every other file', async () => {
  const { tests, unlisted } = await list(large);
  expect([tests.length, unlisted]).toEqual([100, 1004]);
  expect(tests).toContain(NEAR);
  expect(tests.map(fileOfTest)).toEqual(expect.arrayContaining(FAR_FILES));
  expect((await list(large, 5000)).unlisted).toBe(0);
});

test.for([
  { suite: 'has few other tests', others: 0, runs: 1 },
  { suite: 'is listed in part', others: 22, maxP2p: 26, runs: 1 },
  { suite: 'has many other tests', others: 22, runs: 2 },
])(
  'where the suite $suite, a repair has the hidden tests run $runs times',
  async ({ others, maxP2p, runs }) => {
    const files = {
      ...shop,
      'src/cart.test.toy': tests(2, 'cart', 'spawn roundDown'),
      'src/far.test.toy': tests(others, 'far', 'call shipping'),
    };
    const run = vi.fn(runToyTests);
    await verifiedDiscount(files, { run, maxP2p });
    const withoutFeature = run.mock.calls.filter(
      ([, { only, onlyListed }]) => !onlyListed && only?.includes(DISCOUNT_TESTS[0]),
    );
    expect(withoutFeature).toHaveLength(runs);
  },
);

test("a large suite's list is not run on the source to see that the cut broke a test", async () => {
  const run = vi.fn(runToyTests);
  const { lists } = await verifiedDiscount(
    { ...large, 'src/cart.test.toy': tests(1, 'cart', 'spawn discount') },
    { run },
  );
  const CART = 'src/cart.test.toy::cart1';
  // Once on the first workspace, and once with the final lists.
  expect(
    run.mock.calls.filter(([, { only = [], collectAll }]) => collectAll && only.includes(CART)),
  ).toHaveLength(2);
  expect(lists.failToPass).toContain(CART);
});

describe("a test of a large suite that fails in a task's list", () => {
  const failing =
    (test: string, when: (request: RunRequest) => boolean) => (tree: Tree, request: RunRequest) => {
      const run = runToyTests(tree, request);
      if (run.results.has(test) && when(request)) run.results.set(test, FAIL);
      return run;
    };

  test('is not listed if it needs a test that is not, and the task stays', async () => {
    const { lists } = await verifiedDiscount(large, { run: failing(NEAR, () => true) });
    expect([lists.failToPass, lists.visiblePassToPass.length]).toEqual([DISCOUNT_TESTS, 99]);
    expect(lists.visiblePassToPass).not.toContain(NEAR);
  });

  test('is found without another run of the whole list, if it fails alone in the same way', async () => {
    const run = vi.fn(failing(NEAR, () => true));
    await verifiedDiscount(large, { run });
    const whole = run.mock.calls.filter(([, { only = [] }]) => only.length > 1 && only.includes(NEAR));
    expect(whole).toHaveLength(1);
  });

  test.for([
    { leftovers: ['workspace/made'], isFound: true },
    { leftovers: undefined, isFound: true },
    { leftovers: [], isFound: false },
  ])(
    'is looked for in a second run unless the first left nothing: $leftovers',
    async ({ leftovers, isFound }) => {
      const isSecond = ({ only = [], collectAll }: RunRequest) => only.length > 100 && !collectAll;
      const run = (tree: Tree, request: RunRequest) => ({
        ...failing(NEAR, isSecond)(tree, request),
        leftovers: request.listsLeftovers ? leftovers : undefined,
      });
      const { lists } = await verifiedDiscount(large, { run });
      expect(lists.visiblePassToPass.includes(NEAR)).toBe(!isFound);
    },
  );

  test('is flaky if it passes under other hash seeds', async () => {
    const run = failing(NEAR, ({ variation }) => variation === 1);
    expect(await verifyDiscount(large, { run })).toMatchObject({
      outcome: { status: 'verified' },
      flaky: [NEAR],
    });
  });
});
