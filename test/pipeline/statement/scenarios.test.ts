import { beforeAll, describe, expect, test } from 'vitest';
import { openDataset, type TaskFiles } from '../../../index.js';
import { carve } from '../../support/extraction.js';
import { repositoryOf, shop } from '../../support/shop.js';

const source = `import json
import os
import pathlib
import uuid

import click
import requests
from flask import Flask, request

app = Flask(__name__)


def _stock():
    return json.loads(pathlib.Path(os.environ["STOCK"]).read_text())


@click.command()
@click.argument("item")
@click.option("--sell", type=int, default=0)
@click.option("--loud", is_flag=True)
def stock(item, sell, loud):
    counts = _stock()
    if item not in counts:
        raise click.ClickException(f"nothing is known of {item}")
    if sell:
        counts[item] -= sell
        pathlib.Path(os.environ["STOCK"]).write_text(json.dumps(counts))
    if sell >= 10:
        click.echo("a large sale")
    if counts[item] == 12:
        return click.echo("a dozen")
    if loud:
        return click.echo(f"{counts[item]} IN STOCK")
    click.echo(f"{counts[item]} in stock")


@app.get("/shelves/<int:number>")
def shelf(number):
    if request.headers.get("Accept") == "text/html":
        return f"<html><body>{'<p>Welcome</p>' * 20}<h1>Shelf {number}</h1></body></html>"
    if number == 0:
        return {"empty": True}
    extras = {f"extra_{place}": place for place in range(20)}
    return {"ticket": uuid.uuid4().hex, "next": number + 1, **extras}, 200, {"Shelf-Width": number * 30}


def reorder(item, count):
    answer = requests.post("https://example.com/orders", json={"sku": item.upper(), "qty": count})
    if answer.status_code == 409:
        return None
    return answer.json()["eta"]
`;

const conftest = `import json

import pytest


@pytest.fixture
def stocked(tmp_path, monkeypatch):
    monkeypatch.setenv("STOCK", str(tmp_path / "counts.json"))
    return lambda **counts: (tmp_path / "counts.json").write_text(json.dumps(counts))
`;

const tests = `import pathlib
import unittest

import httpx
import pytest
import responses
from click.testing import CliRunner

from shop.store import app, reorder, shelf, stock

DATA = pathlib.Path(__file__).parent / "data"


@pytest.fixture
def supplier():
    with responses.RequestsMock() as server:
        yield server


@pytest.mark.parametrize("count", [7])
def test_stock(stocked, count):
    stocked(tea=count)
    runner = CliRunner()
    result = runner.invoke(stock, ["tea"])
    assert result.exit_code == 0
    assert result.output == f"{count} in stock\\n"


def test_selling(stocked, tmp_path):
    stocked(tea=7)
    CliRunner().invoke(stock, ["tea", "--sell", "4"])
    assert (tmp_path / "counts.json").read_text() == '{"tea": 3}'


def test_from_a_file(monkeypatch):
    monkeypatch.setenv("STOCK", str(DATA / "spring.json"))
    assert CliRunner().invoke(stock, ["cocoa"]).output == "a dozen\\n"


def test_sold_once(stocked):
    stocked(**{"milk": 30})
    assert "in stock" in CliRunner().invoke(stock, 'milk --sell "10"').output
    assert CliRunner().invoke(stock, ["milk", "--loud"]).output == "20 IN STOCK\\n"


def test_unknown(stocked):
    stocked(tea=7)
    assert CliRunner().invoke(stock, ["jam"]).exit_code == 1


class Shelves(unittest.TestCase):
    def setUp(self):
        self.client = app.test_client()

    def test_json(self):
        response = self.client.get("/shelves/4")
        self.assertEqual(response.json["next"], 5)
        self.assertTrue(response.json["ticket"])
        self.assertEqual(response.headers["Shelf-Width"], "120")

    def test_page(self):
        response = self.client.get("/shelves/4", headers={"Accept": "text/html"})
        self.assertIn("<h1>Shelf 4</h1>", response.text)


def test_shelf_through_httpx():
    client = httpx.Client(transport=httpx.WSGITransport(app), base_url="http://testserver")
    assert client.get("/shelves/0").json() == {"empty": True}


def test_reorder(supplier):
    supplier.post("https://example.com/orders", json={"eta": 6})
    assert reorder("tea", 40) == 6


def test_reorder_twice(supplier):
    supplier.post("https://example.com/orders", status=409)
    assert reorder("tea", 40) is None
`;

describe('tests that need files, a client or a fake server', () => {
  let files: TaskFiles;

  beforeAll(async () => {
    const repo = await repositoryOf({
      ...shop,
      'requirements.txt': 'flask\nhttpx\nrequests\nresponses\n',
      'shop/store.py': source,
      'tests/conftest.py': conftest,
      'tests/data/spring.json': '{"cocoa": 12}\n',
      'tests/test_store.py': tests,
    });
    const { dataset, task } = await carve(repo, 'shop/store.py');
    files = await (await openDataset(dataset)).taskFiles(task);
  });

  test.for([
    ['a command, after its set-up', 'After `stocked(tea=8)`:\n\n```console\n$ stock tea\n8 in stock\n```'],
    [
      'what a command leaves behind',
      `$ stock tea --sell 5\n3 in stock\n\`\`\`\n\nThen \`(tmp_path / 'counts.json').read_text()\` is \`'{"tea": 3}'\`.`,
    ],
    [
      'a command that a check searches, run once',
      '$ stock demo --sell 11\na large sale\n20 in stock\n$ stock demo --loud\n20 IN STOCK\n',
    ],
    ['a failure with its status', '$ stock foo\nError: nothing is known of foo\n$ echo $?\n1\n'],
    [
      'the headers and keys that a test reads, with a gap for what varies',
      'GET /shelves/5\n\n200 OK\nShelf-Width: 150\n\n{"next": 6, "ticket": "…", …}\n',
    ],
    ['a body that httpx reads after the request', 'GET /shelves/0\n\n200 OK\n{"empty":true}\n'],
    ['a part of a page', 'Accept: text/html\n\n200 OK\n```\n\nThe answer contains `<h1>Shelf 5</h1>`.'],
    [
      'what a fake server gave, and what it got',
      `If \`POST https://example.com/orders\` gives \`{"eta": 7}\`:\n\n\`\`\`pycon\n>>> reorder('foo', 41)  # sends POST https://example.com/orders with {"sku": "FOO", "qty": 41}\n7\n`,
    ],
    [
      'a file that is hidden with the tests',
      '`tests/data/spring.json` holds:\n\n```text\n{"cocoa": 12}\n```',
    ],
    [
      'that an example lacks what the others start from',
      "without the shared `monkeypatch.setenv('STOCK', str(tmp_path",
    ],
    ['a fixture that is hidden with the tests', '>>> stocked = lambda **counts:'],
  ])('the statement shows %s', ([, text]) => {
    expect(files.specs.full).toContain(text);
  });

  test('it has no client, and nothing is left unstated', () => {
    expect(files.specs.full).not.toMatch(/CliRunner|test_client|RequestsMock|exit_code|Welcome/);
    expect(files.task).toMatchObject({ flags: [], excluded: [] });
  });
});

test('an example keeps what its answers depend on: a registration, the end of a block and a search', async () => {
  const source = `import logging


class Till:
    def __init__(self, drawer):
        self._drawer, self._rules = drawer, {}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._drawer.write_text("locked")

    def __repr__(self):
        return "<Till>"

    def __contains__(self, item):
        return item in self._rules

    def rule(self, item):
        return lambda price: self._rules.update({item: price})

    def price(self, item):
        logging.getLogger("till").warning("priced", extra={"till_item": item})
        return self._rules[item]()

    @property
    def drawer(self):
        """Where the cash is kept at night."""
        return self._drawer

    @drawer.setter
    def drawer(self, drawer):
        """Another one starts empty."""
        self._drawer = drawer
`;
  const tests = `from shop.till import Till


def test_a(tmpdir, caplog):
    till = Till(tmpdir)

    @till.rule("tea")
    def cheap():
        return 30

    assert till.price("tea") == 30
    assert caplog.records[0].till_item == "tea"
    note = "unchanged"
    assert note == "unchanged"


def test_b(tmp_path, caplog):
    with Till(tmp_path / "drawer") as till:
        till.drawer = till.drawer
        assert not caplog.records
    assert (tmp_path / "drawer").read_text() == "locked"


def test_c(tmpdir):
    till = Till(tmpdir)
    till.rule("tea")(int)
    assert "tea" in till
${[...'defghi'].map((name) => `\n\ndef test_${name}():\n    assert Till("${name}").drawer\n`).join('')}`;
  const repo = await repositoryOf({ ...shop, 'shop/till.py': source, 'tests/test_till.py': tests });
  const { dataset, task } = await carve(repo, 'shop/till.py');
  const { specs } = await (await openDataset(dataset)).taskFiles(task);
  expect(specs.full).toMatch(/>>> @till\.rule\('\w+'\)\n\.\.\. def cheap/);
  expect(specs.full).toMatch(/>>> till\.__exit__\(None, None, None\)\n.*read_text\(\)\n'locked'/);
  expect(specs.full).toMatch(/>>> '\w+' in till\nTrue/);
  expect(specs.full).toContain('till_item');
  expect(specs.full).not.toContain('unchanged');
  expect(specs.full).toMatch(/Where the cash is kept at night.*Another one starts empty/s);
});

test("a scenario shows a test's settings, a block whose start does something, and the route that refused it", async () => {
  const source = `import functools

from flask import request

SETTINGS = {"greeting": "hello"}


class Door:
    def __init__(self, log):
        self._log = log

    def __enter__(self):
        self._log.write_text(SETTINGS["greeting"])
        return self

    def __exit__(self, *_):
        pass


def guarded(view):
    @functools.wraps(view)
    def check():
        if "key" not in request.args:
            return "locked", 401
        return view()

    return check
`;
  const conftest = `def override_settings(**values):
    from shop.door import SETTINGS

    SETTINGS.update(values)
    return lambda test: test
`;
  const tests = `import unittest

from conftest import override_settings
from flask import Flask

from shop.door import Door, guarded


@override_settings(greeting="welcome")
def test_entering(tmpdir):
    import pathlib

    with Door(pathlib.Path(tmpdir / "log")) as door:
        assert (tmpdir / "log").read() == "welcome"


class Cellar(unittest.TestCase):
    def setUp(self):
        app = Flask(__name__)

        @app.get("/cellar")
        @guarded
        def cellar():
            return "wine"

        self.app = app
        self.client = app.test_client()

    def test_without_a_key(self):
        self.assertEqual(self.client.get("/cellar").status_code, 401)
${[...'abcd'].map((name) => `\n\ndef test_${name}():\n    assert guarded(print).__name__\n`).join('')}`;
  const repo = await repositoryOf({
    ...{ ...shop, 'requirements.txt': 'flask\nhttpx\nrequests\nresponses\n', 'shop/door.py': source },
    ...{ 'tests/conftest.py': conftest, 'tests/test_door.py': tests },
  });
  const { dataset, task } = await carve(repo, 'shop/door.py');
  const { specs } = await (await openDataset(dataset)).taskFiles(task);
  expect(specs.full).toContain("override_settings(greeting='welcome').enable()");
  expect(specs.full).toMatch(/>>> door = Door\(.*\)\.__enter__\(\)/);
  expect(specs.full).toMatch(/@guarded\ndef cellar[\s\S]*GET \/cellar\n\n401/);
  expect(specs.full).not.toContain('app = app');
});
