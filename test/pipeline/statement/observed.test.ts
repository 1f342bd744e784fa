import { beforeAll, describe, expect, test } from 'vitest';
import { openDataset, type TaskFiles } from '../../../index.js';
import { carve } from '../../support/extraction.js';
import { repositoryOf, shop } from '../../support/shop.js';

async function taskOf(files: Record<string, string>, feature: string): Promise<TaskFiles> {
  const { dataset, task } = await carve(await repositoryOf({ ...shop, ...files }), feature);
  return (await openDataset(dataset)).taskFiles(task);
}

const STATEMENT = Array.from({ length: 9 }, (_, day) => `day ${day}`.padEnd(39, '.') + day).join('\n');

describe('a class whose tests use a computed mock, keywords and shared state', () => {
  let files: TaskFiles;

  beforeAll(async () => {
    const source = `from time import sleep


class Till:
    """Keeps the day's sales.

    >>> Till("front").total()
    99
    """

    def __init__(self, name):
        self.name = name
        self.sales = []

    def sell(self, item, cents, **options):
        if cents < 0:
            raise ValueError(f"{cents} is no price")
        if not item:
            raise KeyError(f"{type(self).__name__} needs an item")
        for waited in range(options.get("tries", 0)):
            sleep(2**waited)
        self.sales.append((item, cents))
        return self.total()

    def total(self):
        return sum(cents for _, cents in self.sales)

    def lines(self):
        for item, cents in self.sales:
            yield item + str(cents).rjust(40 - len(item), ".")

    def refund(self, cents):
        self._cover(cents)

    def _cover(self, cents):
        if cents > self.total():
            raise LookupError("the till is short")

    def receipt(self):
        raise NotImplementedError

    def unused(self):
        return self.name
`;
    const tests = `from unittest import mock

import pytest

from shop.till import Till

MODULE = "shop.till"


@pytest.fixture(scope="module")
def shared():
    return Till("front")


def test_a_new_till_has_no_sales():
    till = Till("front")
    assert (till.name, till.total()) == ("front", 0)


def test_a_sale_gives_the_new_total():
    assert Till("front").sell("tea", 70) == 70


def test_a_line_is_forty_wide():
    till = Till("front")
    till.sell("tea", 70)
    assert [len(line) for line in till.lines()] == [40]


def test_negative_price():
    with pytest.raises(ValueError):
        Till("front").sell("tea", -5)


def test_refund():
    with pytest.raises(LookupError):
        Till("front").refund(5)


class Printing(Till):
    def receipt(self):
        return self.total()


def test_subclass():
    assert Printing("front").receipt() == 0


def test_blank_item():
    with pytest.raises(KeyError):
        Printing("front").sell("", 5)


def test_nothing_is_sold_after_an_error():
    till = Till("front")
    try:
        till.sell("tea", -1)
    except ValueError:
        pass
    else:
        assert False, "it was sold"
    assert till.total() == 0


def test_the_waits_double():
    with mock.patch(f"{MODULE}.sleep") as waits:
        Till("front").sell("tea", 70, tries=2)
    assert waits.call_args_list == [mock.call(1), mock.call(2)]


def test_nine_days(shared):
    for day in range(9):
        shared.sell(f"day {day}", day)
    assert "\\n".join(shared.lines()) == """${STATEMENT}"""


def test_the_total_afterwards(shared):
    assert shared.total() == 36
`;
    files = await taskOf({ 'shop/till.py': source, 'tests/test_till.py': tests }, 'shop/till.py::Till');
  });

  test.for([
    ['a requirement for each test', 'A sale gives the new total'],
    [
      'an error as it was raised',
      '`Till.sell` raises `ValueError` with a message such as `-5 is no price` when `cents < 0`.',
    ],
    [
      'the name that a test replaces',
      'It makes use of `shop.till.sleep`, as in `sleep(1)` and `sleep(2)`. Look it up by that name',
    ],
    ['a keyword that only the body shows', 'Callers also pass it `tries` by keyword.'],
    ['an error that depends on the state as an example', '.refund(6)\nTraceback (most recent call last):'],
    ["the project's class in place of a test's", 'Till needs an item'],
    ['a method that only subclasses implement', 'def receipt(self): ...'],
    ['that a method yields', 'It is a generator'],
    ['an attribute that tests read', 'It keeps `name` as an attribute of the same name.'],
  ])('the statement gives %s', ([, text]) => {
    expect(files.specs.full).toContain(text);
  });

  test('it has no local, no method that nothing needs, and no example that the code contradicts', () => {
    expect(files.specs.full).not.toMatch(/waited|unused|rjust|99|Printing needs|assert False|can raise/);
  });

  test('an example with other inputs is true, and is no part of the sample', () => {
    const fresh = files.facts.filter(
      ({ kind, sample, tests }) => kind === 'example' && !sample && tests.length > 0,
    );
    expect(fresh.map(({ text }) => text).join('\n')).toMatch(/\.sell\('\w+', 71\)\n71\n/);
    expect(fresh.filter(({ text }) => text.includes("'tea', 70"))).toEqual([]);
  });

  test('a test that needs the state of an excluded one is excluded too', () => {
    expect(files.task.excluded).toEqual([
      {
        test: 'tests/test_till.py::test_nine_days',
        reason: 'it compares with an output that is too long to state',
      },
      {
        test: 'tests/test_till.py::test_the_total_afterwards',
        reason: 'it passes only after an excluded test has run',
      },
    ]);
    expect(files.task.flags).toEqual([]);
  });
});

test('a value that tests check on a covered line is shown, stated or not graded', async () => {
  const source = `def label(cents, send):
    """Send a price to the printer, and give its label."""
    notes = {"scratch": cents}
    send({"amt": notes["scratch"]}, retries=5)
    return round(cents / 37, 3)


def fee(cents, out):
    """Write the fee to a file."""
    out.write(str(cents + 45))


def tip(cents):
    """Give the tip back."""
    return {"scratchpad": cents}["scratchpad"]
`;
  const tests = `import pytest

from shop.label import fee, label, tip

PRINTED = []


@pytest.fixture
def sent(request):
    return request.node.user_properties


def test_a():
    assert label(100, lambda *_, **__: None) == 2.703


def test_b():
    assert label(74, lambda *_, **__: None) == 2


def test_c():
    assert label(0, lambda *_, **__: None) == 0


def test_wire(sent):
    calls = []
    label(len(sent), lambda data, **more: calls.append((data, more)))
    assert calls == [({"amt": 0}, {"retries": 5})]


def test_fee(sent):
    fee(len(sent), type("Out", (), {"write": sent.append}))
    assert sent.pop() == "45"


def test_printed(sent):
    PRINTED.append(label(len(sent), lambda *_, **__: None))


def test_needs_the_one_before(sent):
    assert PRINTED and tip(len(sent)) == 0
`;
  const { specs, task } = await taskOf(
    { 'shop/label.py': source, 'tests/test_label.py': tests },
    'shop/label.py',
  );
  expect(specs.full).toMatch(/>>> label\(\d+, .*\n\d\.\d{3}\n/);
  expect(specs.full).toContain('It sets the key `amt`.');
  expect(specs.full).toContain('It uses `5` for `retries`.');
  expect(specs.full).not.toContain('scratch');
  expect(task.excluded.map(({ test }) => test)).toEqual(['tests/test_label.py::test_fee']);
});

test('queries, keywords of a library, debugging output and the attributes of other objects are left to the solver', async () => {
  const source = `import logging
import sqlite3

logger = logging.getLogger(__name__)


def cheapest(rows, receipt):
    """Note the name of the cheapest row on the receipt."""
    options = {"isolation_level": None}
    db = sqlite3.connect(":memory:", **options)
    db.row_factory = sqlite3.Row
    db.execute("CREATE TABLE stock (item, cents)")
    db.executemany("INSERT INTO stock VALUES (?, ?)", rows)
    logger.debug("stocked")
    found = db.execute("SELECT item AS pick FROM stock " + "ORDER BY cents").fetchone()
    if not found:
        logger.warning("sold out")
    receipt.item = found and found["pick"]
`;
  const tests = `from unittest import mock

import pytest

from shop.stock import cheapest


@pytest.fixture
def receipt(request):
    return request.node


def test_one(receipt):
    cheapest([("tea", 3)], receipt)
    assert receipt.item == "tea"


def test_two(receipt):
    cheapest([("tea", 3), ("jam", 2)], receipt)
    assert receipt.item == "jam"


def test_none(receipt):
    with mock.patch("shop.stock.logger") as logger:
        cheapest([], receipt)
    assert logger.warning.called
`;
  const { specs } = await taskOf({ 'shop/stock.py': source, 'tests/test_stock.py': tests }, 'shop/stock.py');
  expect(specs.full).toContain("`logger.warning('sold out')`");
  expect(specs.full).not.toMatch(/SELECT|INSERT|CREATE|ORDER|pick|isolation|debug|attribute/);
});

test("an application's routes and commands are told by what they take and give", async () => {
  const source = `import uuid

import click
from flask import Flask, request

app = Flask(__name__)
STOCK = {"tea": 3}


@app.post("/orders")
def order():
    wanted = request.json["item"]
    if wanted not in STOCK:
        return {"error": f"we sell no {wanted}"}, 404
    return {"id": str(uuid.uuid4()), "state": "placed", "left": STOCK[wanted]}, 201


@click.command()
@click.argument("item")
def stock(item):
    if item not in STOCK:
        raise click.ClickException(f"nothing is known of {item}")
    click.echo(f"{STOCK[item]} in stock")
`;
  const tests = `from click.testing import CliRunner

from shop.web import app, order, stock


def test_an_order_is_placed():
    assert app.test_client().post("/orders", json={"item": "tea"}).json["state"] == "placed"


def test_order_unknown_item():
    assert app.test_client().post("/orders", json={"item": "jam"}).status_code == 404


def test_stock():
    assert CliRunner().invoke(stock, ["tea"]).output == "3 in stock\\n"


def test_stock_unknown_item():
    assert CliRunner().invoke(stock, ["jam"]).exit_code == 1
`;
  const { specs } = await taskOf(
    { 'requirements.txt': 'flask\n', 'shop/web.py': source, 'tests/test_web.py': tests },
    'shop/web.py',
  );
  for (const text of [
    'POST /orders\n{"item": "tea"}\n\n201 Created\n{"id":"…","left":3,"state":"placed"}',
    'Unknown item:\n\n```http\nPOST /orders\n{"item": "foo"}\n\n404 Not Found\n{"error":"we sell no foo"}',
    'Unknown item:\n\n```console\n$ stock foo\nError: nothing is known of foo\n$ echo $?\n1',
    'It must use the exact text `in stock`.',
  ])
    expect(specs.full).toContain(text);
  expect(specs.full).not.toMatch(/wanted|[0-9a-f]{8}-/);
});

test('the only test that runs most of a feature is kept, and the task is flagged', async () => {
  const source = `def _connect(settings):
    if not settings:
        raise LookupError


def push(settings, sales, out):
    _connect(settings)
    rows = []
    for item, cents in sales:
        rows.append(item)
        rows.append(cents + 45)
    out.write(rows)
`;
  const tests = `import time

import pytest

from shop.sync import push

${['None', '{}', '[]']
  .map(
    (settings, place) =>
      `def test_${place}():\n    with pytest.raises(LookupError):\n        push(${settings}, [], None)\n`,
  )
  .join('\n\n')}

def test_push(request):
    sent = request.node.user_properties
    time.sleep(0.01)
    push(request, [("tea", len(sent))], type("Out", (), {"write": sent.append}))
    assert sent.pop() == ["tea", 45]
`;
  const { task } = await taskOf({ 'shop/sync.py': source, 'tests/test_sync.py': tests }, 'shop/sync.py');
  expect(task.excluded).toEqual([]);
  expect(task.flags).toContain('thin-spec');
});

test('a subcommand is shown as a user types it, and only what the feature itself calls is asked for', async () => {
  const source = `import pathlib

import click


@click.group()
def shop():
    pass


def sizes_of(item):
    return {item} if pathlib.Path(item).exists() else set()


def colours_of(item):
    return {item, "red", "blue"}


@shop.command("sizes")
@click.argument("item")
def list_sizes(item):
    click.echo(f"{len(sizes_of(item))} sizes")
`;
  const tests = `import os
from unittest import mock

from click.testing import CliRunner

from shop.cli import colours_of, list_sizes, sizes_of


def test_a():
    assert CliRunner().invoke(list_sizes, ["tea"]).output == "0 sizes\\n"


def test_b():
    """sizes_of() gives an empty set when the item_file is missing."""
    assert sizes_of("tea") == set()


def test_c():
    with mock.patch("os.stat", return_value=os.stat(".")):
        assert sizes_of("tea") == {"tea"}


def test_d():
    assert colours_of("tea") == {"tea", "red", "blue"}
`;
  const { specs } = await taskOf(
    { 'requirements.txt': 'click\n', 'shop/cli.py': source, 'tests/test_cli.py': tests },
    'shop/cli.py',
  );
  expect(specs.full).toContain('$ shop sizes foo\n0 sizes\n');
  expect(specs.full).toContain('`sizes_of()` gives an empty set when the `item_file` is missing');
  expect(specs.full).toContain("{'blue', 'foo', 'red'}");
  expect(specs.full).not.toContain('It calls');
});
