import { join } from 'node:path';
import { newFolder } from './cli.js';
import { commitFiles, type Files, runGit } from './git-fixtures.js';

/** What `--feature` takes to carve the shop's discount. */
export const DISCOUNT = 'shop/prices.py::discounted';

export const DISCOUNT_TESTS = ['test_half', 'test_nothing_off', 'test_rounds_down'].map(
  (name) => `tests/test_discounts.py::${name}`,
);

/** The smallest project that gives a task. It has no build, so that all its variants share one environment. */
export const shop = {
  'shop/__init__.py': '',
  'shop/prices.py': `def total(prices):
    return sum(prices)


def discounted(price, percent):
    """The price less a percentage of it, rounded down."""
    remaining = 100 - percent
    return price * remaining // 100
`,
  'tests/test_discounts.py': `from shop import prices


def test_half():
    assert prices.discounted(200, 50) == 100


def test_nothing_off():
    assert prices.discounted(70, 0) == 70


def test_rounds_down():
    assert prices.discounted(99, 10) == 89
`,
  'tests/test_totals.py': `from shop.prices import total


def test_total():
    assert total([1, 2]) == 3
`,
};

export const POSTAGE = 'shop/postage.py::postage';

/** With a second feature. Both are found unasked with `--min-lines 3`. */
export const shopWithPostage = {
  ...shop,
  'shop/postage.py': `def postage(grams):
    """Two coins for each kilogram that is begun."""
    kilograms = -(-grams // 1000)
    return 2 * kilograms
`,
  'tests/test_postage.py': `from shop.postage import postage


def test_nothing():
    assert postage(0) == 0


def test_letter():
    assert postage(20) == 2


def test_parcel():
    assert postage(1001) == 4
`,
};

/** A git repository that lasts for the whole run, so that several tests can share it. */
export async function repositoryOf(files: Files, name = 'shop'): Promise<string> {
  const parent = newFolder();
  runGit(parent, 'init', '--initial-branch=main', name);
  await commitFiles(join(parent, name), files);
  return join(parent, name);
}
