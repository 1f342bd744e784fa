import { expect, test } from 'vitest';
import { findInterface } from '../../../pipeline/cut/interface.js';
import type { Graph } from '../../../pipeline/graph/graph.js';
import { applicationOf } from '../entry-points/application.js';

const WEB = `app = Flask(__name__)


class Price:
    def _round(self):
        return 1

    def total(self):
        return self._round()


class SalePrice(Price):
    def _round(self):
        return 2


@app.get("/price")
def price():
    return Price().total() + SalePrice().total()
`;

test("a private method that only the feature's own classes override is no part of the interface", () => {
  const ran = ['price', 'Price.total', 'Price._round', 'SalePrice._round'];
  const { codebase, candidate } = applicationOf({ 'shop/web.py': WEB }, { test_price: ran });
  const feature = candidate(['price']);
  const classes = feature.outermost.filter(({ kind }) => kind === 'class');
  const names = [...findInterface({ codebase } as Graph, feature, classes)].map(({ name }) => name);
  expect(names).toEqual(['price', 'Price', 'SalePrice', 'app']);
});

test('of many overloads, the first two stand for the rest', () => {
  const overloads = [...'abcde'].map((name) => `@overload\ndef price(${name}): ...\n`).join('');
  const { codebase } = applicationOf({ 'shop/web.py': `${overloads}def price(*items):\n    return 1\n` }, {});
  expect(codebase.declare(['shop/web.py::price'])).toContain(
    'def price(b): ...\n# … and 3 more overloads\ndef price(*items): ...',
  );
});

test('overloads are left out where the implementation names its parameters', () => {
  const source =
    '@overload\ndef price(item: str): ...\n@overload\ndef price(item: int): ...\ndef price(item):\n    return 1\n';
  const { codebase } = applicationOf({ 'shop/web.py': source }, {});
  expect(codebase.declare(['shop/web.py::price'])).toBe('```python\ndef price(item): ...\n```');
});

test('a class that is defined for type checkers too is declared once', () => {
  const source =
    'if TYPE_CHECKING:\n    class Row(Generic[T]):\n        item: T\nelse:\n    class Row:\n        item: Any\n';
  const { codebase } = applicationOf({ 'shop/web.py': source }, {});
  expect(codebase.declare(['shop/web.py::Row', 'shop/web.py::Row.item'])).toBe(
    '```python\nclass Row:\n    item: Any\n```',
  );
});

test('a private base is no part of it, although a subclass sets its attribute', () => {
  const classes =
    'class _Base:\n    rate = 1\n\n\nclass Sale(_Base):\n    """Has a `rate`."""\n\n    rate = 2\n';
  const web = `app = Flask(__name__)\n${classes}\n\n@app.get("/price")\ndef price():\n    return Sale()\n`;
  const { codebase, candidate } = applicationOf({ 'shop/web.py': web }, { test_price: ['price'] });
  const feature = candidate(['price']);
  const sale = feature.outermost.filter(({ name }) => name === 'Sale');
  const names = [...findInterface({ codebase } as Graph, feature, sale)].map(({ name }) => name);
  expect(feature.outermost.map(({ name }) => name)).toContain('_Base');
  expect(names.sort()).toEqual(['Sale', 'Sale.rate', 'app', 'price']);
});
