import { execa } from 'execa';
import { expect, test } from 'vitest';
import { packagePath } from '../../../../base/locations.js';
import { writeTree } from '../../../../tree/disk.js';
import { type Files, scratchFolder, treeOf } from '../../../support/git-fixtures.js';

const WRITE = `
import json, sys
from featcarve_probe.nodes import source_of
from featcarve_probe.examples.scope import Suite
from featcarve_probe.examples.script import write_scripts

files, opening = json.loads(sys.argv[1])
for kind, statement in write_scripts(Suite(files, ["tests/goods.py::Tea"]), opening)[0].steps:
    print({"run": "", "show": "? ", "raise": "! "}[kind] + source_of(statement))
`;

/** The session that a test opens with, less its import. A question starts with `?`, and an error with `!`. */
async function sessionOf(
  source: string,
  others: Files = {},
  holder: string[] | null = null,
): Promise<string[]> {
  const cwd = scratchFolder();
  const files = { 'tests/a.py': `import shop\n${source}`, ...others };
  await writeTree(cwd, treeOf(files));
  const name = source.includes('class Cases') ? 'Cases.test' : 'test';
  const request = JSON.stringify([Object.keys(files), { file: 'tests/a.py', name, holder }]);
  const env = { PYTHONPATH: packagePath('extractors/python'), PYTHONDONTWRITEBYTECODE: '1' };
  const { stdout } = await execa('python3', ['-c', WRITE, request], { cwd, env });
  return stdout.split('\n').filter((line) => line !== 'import shop');
}

test.for<[string, string, string[]]>([
  [
    'a helper that checks',
    `class Cases:
    def assert_priced(self, item, expected, **options):
        self.assertEqual(shop.price(item, **options), expected)
    def test(self):
        self.assert_priced("tea", 3)
        self.assert_priced("jam", 2, sale=True)`,
    ["? shop.price('tea')", "? shop.price('jam', sale=True)"],
  ],
  [
    'a check that starts with what it expects',
    `class Cases:
    def test(self):
        for item, cents in [("tea", 3)]:
            self.assertEqual(cents, shop.price(item))
        found = shop.find("jam")
        assert shop.Item("jam", 2) == found`,
    ["? shop.price('tea')", "? shop.find('jam')"],
  ],
  [
    'a test that prints its progress',
    `def test():
    print("=== Prices ===" * 2)
    assert shop.price("tea") == 3`,
    ["? shop.price('tea')"],
  ],
  [
    'a text that is indented only to fit its file',
    `import pytest, textwrap
from textwrap import dedent as unindent
@pytest.mark.parametrize("text", ["  tea\\n  jam"])
def test(text):
    assert shop.read(textwrap.dedent(text))
    assert shop.read(unindent("  tea"))
    assert shop.dedent("  tea")`,
    ['import textwrap', "? shop.read('tea\\njam')", "? shop.read('tea')", "? shop.dedent('  tea')"],
  ],
  [
    'a test in a temporary folder',
    `import tempfile
def test():
    with tempfile.TemporaryDirectory() as folder:
        found = shop.load(folder)
        print(f"Found {len(found)}")
        assert found == []`,
    ['from tempfile import mkdtemp', 'folder = mkdtemp()', '? shop.load(folder)'],
  ],
  [
    'a check of an error that is caught',
    `def test():
    try:
        shop.price("air")
    except KeyError as error:
        assert "air" in str(error)`,
    ["! shop.price('air')"],
  ],
  [
    'a helper that fills in a default',
    `def check(item=None):
    if item is None:
        item = "tea"
    assert shop.price(item) == 3
def test():
    check()`,
    ["? shop.price('tea')"],
  ],
  [
    'a table that its file fills, and a cast',
    `PRICES = {}
PRICES["tea"] = 3
def test():
    assert cast(dict[str, int], shop.cheapest(PRICES))["tea"] == 3`,
    ['PRICES = {}', "PRICES['tea'] = 3", "? shop.cheapest(PRICES)['tea']"],
  ],
  [
    'a member that is only declared, after a skip',
    `class Cases:
    till: shop.Till
    def setUp(self):
        self.till = shop.Till()
    def test(self):
        if shop.OLD:
            self.skipTest("too old")
        assert self.till.total == 0`,
    ['? shop.Till().total'],
  ],
  [
    'a loop over a table',
    `class Cases:
    def test(self):
        rows = [("tea", 3), ("jam", 4)]
        for item, expected in rows:
            with self.subTest(item):
                assert shop.price(item) == expected`,
    ["? shop.price('tea')", "? shop.price('jam')"],
  ],
  [
    'a loop that works out what it expects',
    `def test():
    for item in shop.stock():
        expected = len(item) / 3
        assert shop.price(item) == expected`,
    ['for item in shop.stock():', '    print(repr(shop.price(item)))'],
  ],
  [
    'an error that is caught by hand',
    `def test():
    try:
        shop.price("")
    except KeyError:
        pass
    else:
        assert False`,
    ["! shop.price('')"],
  ],
  [
    'shorthands and objects that are used once',
    `def test():
    f = lambda item: shop.price(item, sale=True)
    assert f("tea") == 2
    till = shop.Till()
    assert (getattr(till, "total") if True else None) == 0`,
    ["? shop.price('tea', sale=True)", '? shop.Till().total'],
  ],
  [
    'a partial that is called at once',
    `def test():
    assert shop.partial(shop.price, "tea", sale=True, size=1)(size=2) == 3`,
    ["? shop.price('tea', sale=True, size=2)"],
  ],
  [
    'a value that is used twice, or that the code may change',
    `def test():
    items = ["tea"]
    shop.restock(items)
    assert items == ["tea", "jam"]`,
    ["items = ['tea']", 'shop.restock(items)', '? items'],
  ],
  [
    'a check that has what it expects on the left',
    `def test():
    tea = shop.Tea()
    assert (tea, 3) == shop.find(tea)
    assert [tea] == shop.approx([1.5])`,
    ['tea = shop.Tea()', '? shop.find(tea)', '? [tea]'],
  ],
  [
    'a loop that does the same twice',
    `def test():
    for _ in range(2):
        assert shop.open() == 1`,
    ['? shop.open()', '? shop.open()'],
  ],
  [
    'a text of several lines',
    `def test():
    assert shop.read("a first line of the list\\nand a second line of it\\nand then the last")`,
    ['? shop.read("""a first line of the list', 'and a second line of it', 'and then the last""")'],
  ],
  [
    'a constant and a result that are used once',
    `def test():
    style = shop.Style.PLAIN
    shop.open()
    text = shop.receipt("tea", style)
    assert len(text.split()) == 2`,
    ['shop.open()', "? len(shop.receipt('tea', shop.Style.PLAIN).split())"],
  ],
  [
    'a switch that an earlier function reads',
    `def test():
    def opens():
        return is_day
    is_day = True
    assert shop.sell(opens)`,
    ['def opens():', '    return is_day', 'is_day = True', '? shop.sell(opens)'],
  ],
  [
    'a name that is imported on a condition',
    `if shop.HAS_CARDS:
    from shop import Card
def test():
    assert isinstance(shop.pay(), Card)`,
    ['from shop import Card', '? isinstance(shop.pay(), Card)'],
  ],
  [
    'a check that starts with an object which it expects',
    `from shop import _Secret
def test():
    assert _Secret("tea") == shop.safe.first`,
    ['? shop.safe.first'],
  ],
  [
    'a test that only has to raise nothing',
    'def test():\n    shop.validate("tea")',
    ["? print(shop.validate('tea'))"],
  ],
])('a session is written from %s', async ([, source, session]) => {
  expect(await sessionOf(source)).toEqual(session);
});

test('an inherited test takes the members of the class that runs it, from its own file', async () => {
  const mixin = 'class Cases:\n    def test(self):\n        assert self.Till(3).total == 3';
  const own = 'from shop import CardTill\nclass CardCases:\n    Till = CardTill';
  expect(await sessionOf(mixin, { 'tests/b.py': own }, ['tests/b.py', 'CardCases'])).toEqual([
    'from shop import CardTill',
    '? CardTill(3).total',
  ]);
});

test('a hidden member of another test module is written out, and one that stays is not', async () => {
  const source = 'from tests import goods as g\ndef test():\n    assert shop.price(g.Tea, g.Jam) == 3';
  expect(
    await sessionOf(source, { 'tests/goods.py': 'class Tea:\n    cents = 3\nclass Jam: ...\n' }),
  ).toEqual(['from tests import goods as g', 'class Tea:', '    cents = 3', '? shop.price(Tea, g.Jam)']);
});

test('a fixture is found by the name that it is given, and a helper in its package', async () => {
  const source = `from tests import Tea
@pytest.fixture(name="till")
def _till():
    return shop.Till(Tea)
def test(till):
    assert till.total == 0`;
  expect(await sessionOf(source, { 'tests/__init__.py': 'Tea = 3\n' })).toEqual(['? shop.Till(3).total']);
});
