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
