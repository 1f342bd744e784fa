import { describe, expect, test } from 'vitest';
import { GATE_NAMES, taskSchema } from '../../../dataset/schema/task.js';
import { assembleTask } from '../../../pipeline/store/task.js';
import { repo, repositoryFiles } from '../../support/stored-task.js';
import { FAIL } from '../../support/test-run.js';
import { namesOf, verifiedDiscount, verifyDiscount } from '../../support/toy/pipeline.js';
import type { RunToy } from '../../support/toy/project.js';
import { runToyTests } from '../../support/toy/runner.js';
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

  test('of a helper, in a hidden test: its name joins the interface', async () => {
    const { required } = await verifiedDiscount(withExtra('call discount', 'spawn roundDown'));
    expect(namesOf(required)).toEqual(['discount', 'roundDown']);
  });
});

test("a test that depends on a helper's name without saying so is excluded", async () => {
  const { lists, excluded } = await verifiedDiscount(
    withExtra('find roundDown', 'expect "rounded"', 'call discount'),
  );
  expect(lists.failToPass).toEqual(DISCOUNT_TESTS);
  expect(excluded).toEqual([{ test: EXTRA, reason: 'it depends on the name of a helper' }]);
});

test('a copy of a hidden test in the workspace is refused with its path', async () => {
  const { outcome } = await verifyDiscount({ ...shop, 'old.txt': shop['src/discount.test.toy'] });
  expect(outcome).toMatchObject({ reason: 'leak', detail: expect.stringContaining('old.txt has a copy') });
});

test("the leak gate's flags reach the task", async () => {
  const { flags, gates } = await verifiedDiscount({ ...shop, 'shop.zip': 'PK\0\0src/discount.toy\0' });
  expect(flags).toContain('near-copy');
  expect(gates.leak?.near_copies).toMatchObject([{ path: 'shop.zip' }]);
});

describe('a hidden test that fails on the source after all', () => {
  const files = withExtra('call discount');
  const failingUnless =
    (passes: (variation: number | undefined) => boolean): RunToy =>
    (tree, request) => {
      const run = runToyTests(tree, request);
      if (run.results.has(EXTRA) && !passes(request.variation)) run.results.set(EXTRA, FAIL);
      return run;
    };

  test('every time is excluded', async () => {
    const { lists, excluded } = await verifiedDiscount(files, { run: failingUnless(() => false) });
    expect(lists.failToPass).toEqual(DISCOUNT_TESTS);
    expect(excluded).toEqual([{ test: EXTRA, reason: 'it passes only after other tests have run' }]);
  });

  test('only sometimes is reported as flaky', async () => {
    expect(await verifyDiscount(files, { run: failingUnless((variation) => variation === 1) })).toMatchObject(
      {
        outcome: { status: 'verified', lists: { failToPass: DISCOUNT_TESTS } },
        flaky: [EXTRA],
      },
    );
  });
});
