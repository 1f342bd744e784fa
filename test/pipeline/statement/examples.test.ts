import { beforeAll, describe, expect, test } from 'vitest';
import { openDataset } from '../../../index.js';
import { carve } from '../../support/extraction.js';
import { repositoryOf, shop } from '../../support/shop.js';

const basket = `CATALOGUE = {}


class Basket:
    def __init__(self, edition, items=()):
        self.edition, self.items = edition, list(items)

    def receipt(self):
        from shop.labels import label

        return [label(self, item) for item in self.items]
`;

const labels = `import os

from flask import session

from shop.basket import CATALOGUE


def label(basket, item, loud=False, padded=False):
    if os.environ.get("LABELS") in ("off", "none", "never"):
        return ""
    text = f"{basket.edition}:{item}"
    return text.upper() if loud else text


def heading(basket):
    return f"{basket.edition} edition, {len(basket.items)} item"


def remember(item):
    session["visited"] = True
    session["last_item"] = item
    return item[::-1]


def count(is_wanted):
    return f"{len([*filter(is_wanted, CATALOGUE)])} items"


def is_listed(item):
    return item in CATALOGUE


def price(item):
    if CATALOGUE[item] is None:
        raise ValueError("priceless")
    return CATALOGUE[item]
`;

const conftest = `import pytest

from shop import basket as module


@pytest.fixture(params=[1, 2])
def basket(request):
    if request.param == 1:
        made = module.Basket("first", ["tea"])
    else:
        made = module.Basket("second", ["tea"])
    return made


@pytest.fixture(autouse=True)
def catalogue(monkeypatch):
    monkeypatch.setitem(module.CATALOGUE, "air", None)
    monkeypatch.setitem(module.CATALOGUE, "tea", 3)
`;

const tests = `import pytest
from flask import Flask, session

from shop.basket import CATALOGUE, Basket
from shop.labels import count, heading, is_listed, label, price, remember

app = Flask(__name__)
app.secret_key = "secret"


@app.get("/pick/<item>")
def pick(item):
    return remember(item)


@app.get("/unused")
def unused():
    return ""


def test_through_a_receipt():
    assert Basket("first", ["jam"]).receipt() == ["first:jam"]


def test_heading(basket):
    basket.items.append("jam")
    if basket.edition == "first":
        assert heading(basket) == "first edition, 2 item"
    else:
        assert heading(basket).startswith("second")


def test_a():
    assert label(Basket("first"), "milk", loud=True) == "FIRST:MILK"


def test_b():
    assert label(Basket("first"), "egg", padded=True) == "first:egg"


@pytest.mark.parametrize("word", ["off", "none", "never"])
def test_c(word, monkeypatch):
    monkeypatch.setenv("LABELS", word)
    assert label(Basket("first"), "milk") == ""


def test_pick():
    with app.test_client() as client:
        assert client.get("/pick/jam").text == "maj"
        assert session["last_item"] == "jam"


def test_too_many_requests_for_an_example():
    client = app.test_client()
    assert [client.get("/pick/jam") for _ in range(9)]
    with client.session_transaction() as stored:
        assert stored["visited"]


class TestCount:
    def setup_method(self):
        CATALOGUE.update(salt=1, rice=2)

    def teardown_method(self):
        del CATALOGUE["salt"], CATALOGUE["rice"]

    def test_count(self, monkeypatch):
        monkeypatch.delitem(CATALOGUE, "air")
        assert count(lambda item: item) == "3 items"


def test_is_listed():
    assert is_listed("tea")


def test_price():
    assert price("tea") == 3


def test_price_with_free_item_raises_error():
    with pytest.raises(ValueError):
        price("air")


def test_unlisted():
    with pytest.raises(KeyError):
        price("gold")
${[...'defghi'].map((name) => `\n\ndef test_${name}():\n    assert label(Basket("first"), "${name}")\n`).join('')}`;

describe('the examples of a statement', () => {
  let statement: string;

  beforeAll(async () => {
    const repo = await repositoryOf({
      ...shop,
      'requirements.txt': 'flask\nhttpx\nrequests\nresponses\n',
      'shop/basket.py': basket,
      'shop/labels.py': labels,
      'tests/conftest.py': conftest,
      'tests/test_labels.py': tests,
      'tests/test_others.py': 'def test_others(basket):\n    assert basket\n',
    });
    const { dataset, task } = await carve(repo, 'shop/labels.py');
    statement = (await (await openDataset(dataset)).taskFiles(task)).specs.full;
  });

  test.for([
    ['an option that makes a difference', />>> label\(Basket\('first'\), '\w+', loud=True\)\n'FIRST:/],
    [
      'texts that are treated alike, in one sentence',
      /As values of `LABELS`, it treats `off`, `none` and `never` alike\./,
    ],
    [
      'what a hidden set-up method stored',
      />>> CATALOGUE\.update\(salt=1, rice=2\)\n.*delitem.*\n>>> count\(.*\)\n'3 items'/,
    ],
    [
      "an answer that needs an automatic fixture, with that fixture's name",
      /`catalogue`[\s\S]*>>> is_listed\('tea'\)\nTrue/,
    ],
    ['where a key is stored', /It sets `visited` in `session`\./],
    [
      "a fixture's data for its parameter, and only the branch that a test takes",
      />>> basket = module\.Basket\('first', \['tea'\]\)\n>>> basket\.items\.append\('\w+'\)\n>>> heading\(basket\)\n'first edition, 2 item'/,
    ],
    [
      "the handler of a test's own route",
      /@app\.get\('\/pick\/<item>'\)\ndef pick\(item\):\n {4}return remember/,
    ],
  ])('show %s', ([, pattern]) => {
    expect(statement).toMatch(pattern);
  });

  test.for([
    ['a route that no example asks', /unused/],
    ['the client', /test_client/],
    ['a call that only passes through the feature, where others make it directly', /receipt\(\)/],
    ['a caption for an option that changes nothing', /With `padded`/],
    ['an error that comes only from a missing fixture', /KeyError: 'air'/],
    ['an answer that its test would not have got', /is_listed\(.*\)\nFalse/],
    ['a second example of texts that are treated alike', /setenv[\s\S]*setenv/],
  ])('leave out %s', ([, pattern]) => {
    expect(statement).not.toMatch(pattern);
  });
});
