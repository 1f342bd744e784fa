import { expect, test } from 'vitest';
import { rewriter } from '../../../../extractors/python/rewrite/rewriter.js';
import { applyEdits } from '../../../../tree/tree.js';
import { treeOf } from '../../../support/git-fixtures.js';

const names = [
  { from: 'Number', to: 'Figure', isMember: false },
  { from: 'settle', to: 'square', isMember: false },
  { from: 'read_rows', to: 'load_rows', isMember: false },
  { from: 'due', to: 'pending', isMember: true },
];

function renamed(path: string, text: string): string {
  const tree = treeOf({ 'shop/__init__.py': '', 'shop/bills.py': '', [path]: text });
  return `${applyEdits(tree, rewriter.rename(tree, names)).get(path)?.bytes}`;
}

test.each([
  [
    'an import and its uses',
    'from shop import settle\nsettle(settle=1)\n',
    'from shop import square\nsquare(settle=1)\n',
  ],
  [
    "a module's member",
    'import shop.bills as b\nb.settle()\nother.settle()\n',
    'import shop.bills as b\nb.square()\nother.settle()\n',
  ],
  [
    'not a foreign namesake',
    'import numbers\nclass Number(numbers.Number): ...\n',
    'import numbers\nclass Figure(numbers.Number): ...\n',
  ],
  [
    'an import that exports it',
    'from .bills import Number as Number\n',
    'from .bills import Figure as Figure\n',
  ],
  [
    "a generic, and not another package's name in a comment",
    'from csv import tools\n# Number[int], read_rows, csv.tools.read_rows and tools.read_rows\n',
    'from csv import tools\n# Figure[int], load_rows, csv.tools.read_rows and tools.read_rows\n',
  ],
  ['a class that a message quotes', 'warn("Use \'Number\' instead.")\n', 'warn("Use \'Figure\' instead.")\n'],
  ['not a foreign import', 'from numbers import Number\nNumber\n', 'from numbers import Number\nNumber\n'],
  ['a list of exports', '__all__ = ["settle"]\nword = "settle"\n', '__all__ = ["square"]\nword = "settle"\n'],
  [
    'a method, and no variable',
    'class A:\n    def due(self, due):\n        return self.due(due)\n',
    'class A:\n    def pending(self, due):\n        return self.pending(due)\n',
  ],
  [
    'a dotted name in a string',
    'patch("shop.bills.settle")  # read_rows\n',
    'patch("shop.bills.square")  # load_rows\n',
  ],
])('renames %s', (_, before, after) => {
  expect(renamed('shop/use.py', before)).toBe(after);
});

test('a document changes only where it speaks of the code', () => {
  expect(renamed('README.md', 'To settle what is due, call `settle`, bill.due() or read_rows.')).toBe(
    'To settle what is due, call `square`, bill.pending() or load_rows.',
  );
});

test('a test that is named after a definition follows it, and so does its id', () => {
  expect(renamed('tests/test_a.py', 'class TestNumber:\n    def test_read_rows_twice(self): ...\n')).toBe(
    'class TestFigure:\n    def test_load_rows_twice(self): ...\n',
  );
  expect(rewriter.renameTest('tests/test_a.py::TestNumber::test_read_rows_twice', names)).toBe(
    'tests/test_a.py::TestFigure::test_load_rows_twice',
  );
});

test('a heading keeps its underline, and a plural follows its name', () => {
  const longer = [{ from: 'RowSet', to: 'RowSetField', isMember: false }];
  const tree = treeOf({ 'docs/a.rst': 'RowSet\n------\n\nTwo RowSets.\n' });
  expect(`${rewriter.rename(tree, longer).get('docs/a.rst')?.bytes}`).toBe(
    'RowSetField\n-----------\n\nTwo RowSetFields.\n',
  );
});
