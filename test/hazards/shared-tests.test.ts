import { beforeAll, describe, expect, test } from 'vitest';
import { type Carved, carve } from '../support/extraction.js';
import { repositoryOf, shop } from '../support/shop.js';
import { expectSound } from '../support/soundness.js';

const files = {
  ...shop,
  'shop/offers.py': `OFFERS = {}


def register(offer):
    OFFERS[offer.__name__] = offer
    return offer


@register
class FullPrice:
    def apply(self, price):
        return price


@register
class HalfPrice:
    """Halves a price, and rounds down."""

    def apply(self, price):
        half = price // 2
        return half
`,
  'tests/test_offers.py': `from shop import offers


class OfferChecks:
    def test_never_dearer(self):
        assert self.make().apply(10) <= 10

    def test_free_stays_free(self):
        assert self.make().apply(0) == 0


class TestFullPrice(OfferChecks):
    def make(self):
        return offers.FullPrice()


class TestHalfPrice(OfferChecks):
    def make(self):
        return offers.HalfPrice()

    def test_rounds_down(self):
        assert self.make().apply(9) == 4
`,
  'tests/test_registry.py': `import pytest

from shop.offers import OFFERS


@pytest.mark.parametrize("name", OFFERS)
def test_by_name(name):
    assert OFFERS[name]().apply(8) > 0


@pytest.mark.parametrize("offer", [offer() for offer in reversed(OFFERS.values())])
def test_by_position(offer):
    assert offer.apply(8) > 0


@pytest.mark.parametrize("name", OFFERS)
def test_name_only(name):
    assert name.isidentifier()
`,
};

describe("inherited tests, and tests parametrised over the project's registry", () => {
  let carved: Carved;
  beforeAll(async () => {
    carved = await carve(await repositoryOf(files), 'shop/offers.py::HalfPrice');
  });

  test("the feature's heir is hidden, and the other keeps what it inherits", () => {
    const inherited = (heir: string) =>
      ['test_never_dearer', 'test_free_stays_free'].map((name) => `tests/test_offers.py::${heir}::${name}`);
    expect(carved.task.fail_to_pass).toEqual(expect.arrayContaining(inherited('TestHalfPrice')));
    expect(carved.task.pass_to_pass).toEqual(expect.arrayContaining(inherited('TestFullPrice')));
    expect(carved.task.hidden_pass_to_pass.filter((id) => id.includes('TestFullPrice'))).toEqual([]);
  });

  test('the task is sound', () => expectSound(carved));
});
