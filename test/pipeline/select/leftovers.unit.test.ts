import { expect, test } from 'vitest';
import { codebaseOf } from '../../../extractors/python/codebase.js';
import type { Hiding } from '../../../pipeline/select/hide.js';
import { cutFiles, projectOf, sidesOf } from '../../extractors/python/edit/project.js';
import { treeOf } from '../../support/git-fixtures.js';
import { applicationOf } from '../entry-points/application.js';

const APP = 'app = Flask(__name__)\n\n\n@app.get("/")\ndef home():\n    return 1\n';
const route = (body: string) => `\n\n@app.get("/bar")\ndef bar():\n    return ${body}\n`;

test('constants that are set for each platform go with their only user', () => {
  const { before, after } = sidesOf(`
-import os
-
-if os.name == "nt":
-    START = "a"
-    END = "b"
-else:
-    START = "c"
-    END = "d"
-
`);
  const { cut } = applicationOf({ 'shop/web.py': before + APP + route('START + END') });
  expect(cut('bar')).toEqual({ 'shop/web.py': after + APP });
});

test('so does the flag of a guarded import', () => {
  const guarded =
    'try:\n    import yaml\nexcept ImportError:\n    HAS_YAML = False\nelse:\n    HAS_YAML = True\n\n';
  const { cut } = applicationOf({ 'shop/web.py': guarded + APP + route('HAS_YAML and yaml') });
  expect(cut('bar')).toEqual({ 'shop/web.py': APP });
});

test("another module's public function stays if no source names it", () => {
  const files = {
    'shop/web.py': APP + route('eval("glue")'),
    'shop/runtime.py': 'def glue():\n    return 1\n',
  };
  const { removed } = applicationOf(
    files,
    { test_bar: ['bar', 'glue'], test_home: ['home'] },
    { calls: [['bar', 'glue']] },
  );
  expect(removed('bar')).toEqual(['bar']);
});

test('a module that stays only to be imported keeps no __future__ import', () => {
  const files = {
    'shop/prices.py': 'from __future__ import annotations\n\n\ndef price():\n    return 1\n',
    'shop/till.py': 'from shop import prices\n\n\ndef sell():\n    return prices.price()\n',
  };
  expect(cutFiles(files, ['shop/prices.py::price'])).toEqual({ 'shop/prices.py': '' });
});

test('a value that only hidden tests use is hidden with the statements that build it', () => {
  const preamble = 'client = make()\nclient.headers.update(a=1)\nkept = make()\nkept.open()\n';
  const { candidate } = applicationOf(
    { 'shop/web.py': APP + route('2') },
    { test_bar: ['bar'], test_home: ['home'] },
    { suite: `${preamble}def test_bar(): client, kept\ndef test_home(): kept\n` },
  );
  const { definitions } = candidate(['bar']).hiding as Hiding;
  expect([...definitions].map(({ name }) => name)).toEqual(['test_bar', 'client', '<line 2>']);
});

test("a function's header is declared without its comments", () => {
  const tree = treeOf({
    'shop/till.py': 'def sell(\n    # Old.\n    mark="#1",  # Why?\n):\n    return mark\n',
  });
  expect(codebaseOf(projectOf(tree), tree, []).declare(['shop/till.py::sell'])).toBe(
    '```python\ndef sell(\n    mark="#1",\n): ...\n```',
  );
});

test('a pattern of several lines goes with its only user, and a long table stays as data', () => {
  const rows = (count: number) => '    "a",\n'.repeat(count);
  const [pattern, table] = [`PATTERN = compile(\n${rows(8)})\n`, `TABLE = [\n${rows(40)}]\n`];
  const { removed } = applicationOf({ 'shop/web.py': pattern + table + APP + route('PATTERN, TABLE') });
  expect(removed('bar').sort()).toEqual(['PATTERN', 'bar']);
});

test('a private callback goes with the feature that hands it over', () => {
  const files = { 'shop/web.py': `${APP}\n\ndef _check():\n    return 1\n${route('register(_check)')}` };
  const ran = { test_bar: ['bar', 'home', '_check'], test_home: ['home'] };
  const { removed } = applicationOf(files, ran, { calls: [['home', '_check']] });
  expect(removed('bar').sort()).toEqual(['_check', 'bar']);
});

test.each([
  ['nothing else is public', '__version__ = "1"\n', '__version__ = "1"\n'],
  ['it hides another name', 'helper = 1\n', '__all__ = []\nhelper = 1\n'],
  ['more is added to it', '__all__ += _more\n', '__all__ = []\n__all__ += _more\n'],
])('an emptied __all__, where %s', (_, rest, after) => {
  const files = {
    'shop/__init__.py': `from shop.till import sell\n__all__ = ["sell"]\n${rest}`,
    'shop/till.py': 'def sell(): ...\n',
  };
  expect(cutFiles(files, ['shop/till.py::sell'])['shop/__init__.py']).toBe(after);
});

test.each([
  ['lists its tests', '"""Tests of the till.\n\n1. Selling\n2. Refunds\n"""\n', '"""Tests of the till."""\n'],
  ['opens on a line of its own', '"""\nThe till.\n\n- Selling\n"""\n', '"""\nThe till.\n"""\n'],
  ['ends its summary in a quote', '"""Of "till"\n\n- Selling\n"""\n', '"""Of "till"\n"""\n'],
  ['has no list', '"""The till.\n\nIt needs a drawer.\n"""\n', undefined],
  ['holds a licence', '"""The till.\n\nCopyright 2020.\n\n1. Keep this notice.\n"""\n', undefined],
])('the docstring of a test file that %s', (_, before, after) => {
  const files = { 'tests/test_till.py': `${before}def test_sell(): ...\ndef test_refund(): ...\n` };
  expect(cutFiles(files, ['tests/test_till.py::test_sell'])).toEqual({
    'tests/test_till.py': `${after ?? before}def test_refund(): ...\n`,
  });
});

test("a helper's docstring goes with the hidden helper that it speaks of", () => {
  const { before, after } = sidesOf(`
-class FullOrder: ...
 class ShortOrder:
-    """Like FullOrder, but shorter."""
-
     size = 1
 class Empty:
     """Like FullOrder, but empty."""
 def make():
-    """Makes no FullOrder."""
     return 1
 def test_make():
     """It makes a full order."""
     make()
`);
  expect(cutFiles({ 'tests/orders.py': before }, ['tests/orders.py::FullOrder'])).toEqual({
    'tests/orders.py': after,
  });
});

test('an emptied module stays if a setting names it', () => {
  const files = {
    'tests/urls.py': 'urlpatterns = [1]\n',
    'tests/settings.py': 'ROOT_URLCONF = "tests.urls"\n',
  };
  expect(cutFiles(files, ['tests/urls.py::urlpatterns'])).toEqual({ 'tests/urls.py': '' });
});

test.each([
  ['a plain class of tests', 'TestShop', ['TestShop.test_bar', 'TestShop.folder']],
  ['a class that a framework may read', 'TestShop(TestCase)', ['TestShop.test_bar']],
])('an attribute that only hidden tests use, in %s', (_, header, hidden) => {
  const suite = `class ${header}:\n    folder = 1\n    def test_bar(self): self.folder\n    def test_home(self): ...\n`;
  const ran = { 'TestShop::test_bar': ['bar'], 'TestShop::test_home': ['home'] };
  const { candidate } = applicationOf({ 'shop/web.py': APP + route('2') }, ran, { suite });
  expect([...(candidate(['bar']).hiding as Hiding).definitions].map(({ name }) => name)).toEqual(hidden);
});
