import { expect, test } from 'vitest';
import { findInterpreters } from '../../extractors/python/environment/interpreter/host.js';
import { openDataset } from '../../index.js';
import { carve } from '../support/extraction.js';
import { DISCOUNT, DISCOUNT_TESTS, repositoryOf, shop } from '../support/shop.js';

const minors = (await findInterpreters()).map(({ version }) => Number(version.split('.')[1]));

/** `body` is that of the shop's discount, under a header whose types are all evaluated at import. */
function shopWith(body: string): Promise<string> {
  return repositoryOf({
    ...shop,
    'shop/prices.py': `import inspect


def total(prices):
    return sum(prices)


def typed(function):
    inspect.get_annotations(function)
    assert function.__type_params__[0].__bound__ is int
    return function


@typed
def discounted[P: int](price: P, percent: int) -> int:
    """The price less a percentage of it, rounded down."""
${body}
`,
  });
}

test.for([12, 14])(
  'from Python 3.%i on, the code that evaluates its types is no run of a function',
  async (first, { skip }) => {
    const minor = Math.min(...minors.filter((found) => found >= first));
    skip(minor === Infinity, `this machine has no Python 3.${first} or later`);
    const hasTemplates = minor >= 14;
    const repo = await shopWith(
      hasTemplates
        ? '    return t"only {price * (100 - percent) // 100} coins".values[0]'
        : '    return price * (100 - percent) // 100',
    );
    const { dataset, task } = await carve(repo, DISCOUNT, ['--python', `3.${minor}`]);
    expect(task.fail_to_pass).toEqual(DISCOUNT_TESTS);
    expect(task.pass_to_pass).toEqual(['tests/test_totals.py::test_total']);
    const { specs } = await (await openDataset(dataset)).taskFiles(task);
    expect(specs.full).toContain('def discounted[P: int]');
  },
);
