import { beforeAll, expect, test } from 'vitest';
import { openDataset } from '../../index.js';
import { type Carved, carve } from '../support/extraction.js';
import { DISCOUNT, DISCOUNT_TESTS, repositoryOf, shop } from '../support/shop.js';
import { expectSound } from '../support/soundness.js';

const parameters = [
  'red apple',
  'red pear',
  'red',
  'a::b',
  '[x] - y',
  '-k',
  "it's $HOME",
  'größe',
  'a\nb',
  '',
];
const asInIds = [...parameters.slice(0, -3), 'gr\\xf6\\xdfe', 'a\\nb', ''];

const files = {
  ...shop,
  'tests/pytest.ini': '[pytest]\n',
  'tests/test_fruit.py': `import pytest

from shop import prices

NAMES = ${JSON.stringify(parameters)}


@pytest.mark.parametrize("name", NAMES)
def test_discount(name):
    assert name != "red pear"
    assert prices.discounted(2 * len(name), 50) == len(name)


@pytest.mark.parametrize("name", NAMES)
def test_total(name):
    assert name != "red apple"
`,
  // Each of the tests below would be lost to one of the options.
  'tests/test_a_failure.py': 'def test_fails_first():\n    assert False\n',
  'tests/test_sensitive.py': `import warnings

import pytest

from shop import prices

steps = []


def test_warns():
    warnings.warn("soon to go", DeprecationWarning)


@pytest.mark.parametrize("step", range(6))
def test_in_order(step):
    steps.append(step)
    assert steps == list(range(step + 1))


@pytest.mark.slow
def test_slow_discount():
    assert prices.discounted(1000, 1) == 990


@pytest.mark.slow
def test_slow_total():
    assert prices.total(range(5)) == 10
`,
};

async function carveWith(addopts: string): Promise<Carved> {
  const settings = `[pytest]\nmarkers = slow\naddopts = -m "not slow" ${addopts}\n`;
  return carve(await repositoryOf({ ...files, 'pytest.ini': settings }), DISCOUNT);
}

async function essence({ dataset, task, leftOut }: Carved) {
  const { goldPatch, testsPatch } = await (await openDataset(dataset)).taskFiles(task);
  const { feature_key, fail_to_pass, pass_to_pass, excluded } = task;
  return { feature_key, fail_to_pass, pass_to_pass, excluded, leftOut, patches: `${goldPatch}${testsPatch}` };
}

let plain: Carved;
beforeAll(async () => {
  plain = await carveWith('');
});

test('slow tests that addopts deselects stay deselected', () => {
  const { fail_to_pass, pass_to_pass } = plain.task;
  expect([...fail_to_pass, ...pass_to_pass].filter((id) => id.includes('slow'))).toEqual([]);
});

test('xdist, a coverage threshold, random order, -x and -W error in addopts change nothing', async () => {
  expect(plain.task.pass_to_pass.filter((id) => id.includes('test_sensitive'))).toHaveLength(7);
  const busy = await carveWith('-n 2 --cov=shop --cov-fail-under=100 -p randomly -x -W error');
  expect(await essence(busy)).toEqual(await essence(plain));
});

test('awkward node ids are stored and matched whole, and a second pytest.ini does not change them', () => {
  const ids = (name: string, failing: string) =>
    asInIds.filter((id) => id !== failing).map((id) => `tests/test_fruit.py::${name}[${id}]`);
  const { fail_to_pass, pass_to_pass } = plain.task;
  expect(fail_to_pass).toEqual([...DISCOUNT_TESTS, ...ids('test_discount', 'red pear')]);
  expect(pass_to_pass.filter((id) => id.includes('test_fruit'))).toEqual(ids('test_total', 'red apple'));
});

test('plain pytest confirms the task under the same ids', () => expectSound(plain));
