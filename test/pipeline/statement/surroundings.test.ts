import { beforeAll, describe, expect, test } from 'vitest';
import { openDataset, type TaskFiles } from '../../../index.js';
import { carve } from '../../support/extraction.js';
import { repositoryOf, shop } from '../../support/shop.js';

const source = `import os
import sqlite3
import sys
import time

from flask import Flask, redirect, request

from shop.till import ORDERS as orders

app = Flask(__name__)


class _System:
    listdir, sleep = os.listdir, time.sleep


def files_in(folder):
    return _System().listdir(folder)


def refuse(item):
    print(f"no {item} today", file=sys.stderr)
    return 1


def brew(seconds):
    _System().sleep(seconds)
    return {"temperature": 95}


def stock_of(item):
    db = sqlite3.connect(":memory:")
    db.execute("create table shelf (item, amount)")
    return db.execute("select count(*) from shelf where item = ?", [item]).fetchone()[0]


@app.post("/orders/<item>")
def order(item):
    orders.append(item)
    return {"ordered": item}


@app.get("/count")
def count():
    return {"count": len(orders)} if len(orders) > 4 else {}


class _OrderForm:
    table_number = None

    def get(self):
        return {"table_number": int(request.args["table_number"]) + 1}


@app.get("/next")
def next_table():
    return _OrderForm().get()


@app.post("/tables")
def book():
    return redirect(f"/next?table_number={request.form['number']}")


@app.get("/weight")
def weight():
    return {"grams": 100 * len(orders)}


@app.get("/last")
def last():
    return {"last": orders[-1]}
`;

const base = `from shop.till import ORDERS


class Kitchen:
    portions = 1

    def setup_method(self):
        ORDERS[:] = ["rice"] * self.portions

    def test_open(self):
        assert self.portions
`;

const tests = `import os

import pytest
from test_base import Kitchen

from shop.kitchen import app, brew, files_in, orders, refuse, stock_of


@pytest.fixture
def rush():
    orders.extend("abcde")
    yield
    orders.clear()


def fill(folder):
    for name in ("tea", "jam", "egg"):
        (folder / name).touch()


def test_files(tmp_path):
    fill(tmp_path)
    assert len(files_in(tmp_path)) == 3


def test_order_of_files(tmp_path):
    fill(tmp_path)
    assert files_in(tmp_path) == __import__(os.name).listdir(tmp_path)


def test_refusal(capsys):
    assert refuse("tea") == 1
    assert "no tea" in capsys.readouterr().err


def test_slow_brew():
    assert brew(0.3)["temperature"] == 95


def test_quick_brew():
    assert brew(0) is not None


def test_stock():
    assert stock_of("tea") == 0


def test_next():
    assert app.test_client().get("/next?table_number=4").json == {"table_number": 5}


def test_booking():
    assert app.test_client().post("/tables", data={"number": 7}, follow_redirects=True).status_code == 200


def test_count(rush):
    assert app.test_client().get("/count").json == {"count": 5}


${[...'abcdef'].map((name) => `def test_${name}():\n    assert refuse("${name}")\n`).join('\n\n')}

class TestLarge(Kitchen):
    portions = 7

    def test_count(self):
        assert app.test_client().get("/weight").json == {"grams": 700}


def test_last_order():
    client = app.test_client()
    answers = [client.post("/orders/tea"), client.get("/last")]
    assert answers[1].json == {"last": "tea"}
`;

describe('a feature that meets files, a terminal, a clock and a database', () => {
  let files: TaskFiles;

  beforeAll(async () => {
    const repo = await repositoryOf({
      ...shop,
      'requirements.txt': 'flask\nhttpx\nrequests\nresponses\n',
      'shop/till.py': 'ORDERS = []\n',
      'shop/kitchen.py': source,
      'tests/test_base.py': base,
      'tests/test_kitchen.py': tests,
    });
    const { dataset, task } = await carve(repo, 'shop/kitchen.py');
    files = await (await openDataset(dataset)).taskFiles(task);
  });

  test.for([
    ["a folder's files in the order of their names", />>> files_in\(tmp_path\)\n\['egg', 'jam', 'tea'\]/],
    ['what goes to the error stream', />>> refuse\('\w+'\)\nno \w+ today\n1/],
    ['each request of one statement', /POST \/orders\/\w+\n\n200 OK[^`]*GET \/last/],
    ['what a fixture stored, though its test never reads it', /orders\.extend\('abcde'\)[^#]*GET \/count/],
    ["a request with a key that is also a helper's field", /GET \/next\?table_number=\d\n\n200 OK/],
    ['the body of a request whose redirect was followed', /POST \/tables\nnumber=\d\n\n302/],
    ['what a class changes in the set-up of its base', /`portions = 7` and `Kitchen\.setup_method` have run/],
    ['a key that only a test which waits checks', /temperature/],
  ])('shows %s', ([, pattern]) => {
    expect(files.specs.full).toMatch(pattern);
  });

  test.for([
    ['a wait', /brew\(0\.\d/],
    ['a helper class', /OrderForm/],
    ['a query', /select count|item = \?/],
  ])('does not show %s', ([, pattern]) => {
    expect(files.specs.full).not.toMatch(pattern);
  });

  test("a test that needs its file system's order is not graded", () => {
    expect(files.task.excluded).toContainEqual({
      test: 'tests/test_kitchen.py::test_order_of_files',
      reason: expect.stringContaining('passes in some runs and not in others'),
    });
  });
});
