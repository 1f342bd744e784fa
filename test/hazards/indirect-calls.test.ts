import { beforeAll, describe, expect, test } from 'vitest';
import { type Carved, carve } from '../support/extraction.js';
import { DISCOUNT, DISCOUNT_TESTS, repositoryOf, shop } from '../support/shop.js';
import { applyPatch, checkOut, expectSound, passingTests } from '../support/soundness.js';

const files = {
  ...shop,
  'shop/till.py': `import functools

from shop import prices


def best_price(price):
    try:
        return prices.discounted(price, 50)
    except AttributeError:
        return price // 2


@functools.lru_cache(maxsize=None)
def sale_price(price):
    return prices.discounted(price, 25)
`,
  'tests/test_fallback.py': `from shop.till import best_price


def test_best_price():
    assert best_price(10) == 5
`,
  'tests/test_cache_filled.py': `from shop.till import sale_price


def test_sale():
    assert sale_price(80) == 60
`,
  'tests/test_cache_hit.py': `from shop.till import sale_price


def test_sale_again():
    assert sale_price(80) < 80
`,
  'tests/test_elsewhere.py': `import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from shop.till import sale_price


def test_in_a_child():
    code = "from shop.till import sale_price; print(sale_price(40))"
    assert int(subprocess.check_output([sys.executable, "-c", code])) == 30


def test_in_a_thread_pool():
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(sale_price, [4, 8])) == [3, 6]
`,
};

describe('tests that reach the feature through other code', () => {
  let carved: Carved;
  beforeAll(async () => {
    carved = await carve(await repositoryOf(files), DISCOUNT);
  });

  test('the test of a caller that falls back is not fail-to-pass', () => {
    expect(carved.task.fail_to_pass).toEqual(expect.arrayContaining(DISCOUNT_TESTS));
    expect(carved.task.fail_to_pass).not.toContain('tests/test_fallback.py::test_best_price');
    expect(carved.task.pass_to_pass).toContain('tests/test_fallback.py::test_best_price');
  });

  test('a call in a child interpreter or a thread pool makes its test fail-to-pass', () => {
    expect(carved.task.fail_to_pass).toContain('tests/test_elsewhere.py::test_in_a_child');
    expect(carved.task.fail_to_pass).toContain('tests/test_elsewhere.py::test_in_a_thread_pool');
  });

  test('a test that only hits a cache is graded like the one that filled it', () => {
    expect(carved.task.fail_to_pass).toContain('tests/test_cache_filled.py::test_sale');
    expect(carved.task.fail_to_pass).toContain('tests/test_cache_hit.py::test_sale_again');
  });

  test('the task is sound', () => expectSound(carved));

  test('it is sound with the cached tests in the other order too', async () => {
    const pytestArgs = ['tests/test_cache_hit.py', 'tests/test_cache_filled.py'];
    const workspace = await checkOut(carved);
    applyPatch(carved, workspace, 'tests');
    expect(await passingTests(carved, workspace, { pytestArgs })).toEqual([]);
    applyPatch(carved, workspace, 'gold');
    expect(await passingTests(carved, workspace, { pytestArgs })).toEqual([
      'tests/test_cache_hit.py::test_sale_again',
      'tests/test_cache_filled.py::test_sale',
    ]);
  });
});

test('a function that one test file calls at import is still a task, by the tests of the others', async () => {
  const atImport =
    'from shop import prices\n\nHALF = prices.discounted(2, 50)\n\n\ndef test_one():\n    assert HALF == 1\n';
  const { task } = await carve(await repositoryOf({ ...shop, 'tests/test_table.py': atImport }), DISCOUNT);
  expect(task.gates.stub).toMatchObject({ status: 'passed', test_functions: 3, kept_real: [] });
});
