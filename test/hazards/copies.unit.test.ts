import { expect, test } from 'vitest';
import { codebaseOf } from '../../extractors/python/codebase.js';
import { judgeLeak } from '../../pipeline/gates/leak.js';
import { projectOf } from '../extractors/python/edit/project.js';
import { type Files, treeOf } from '../support/git-fixtures.js';
import { BODY, FAIR_TESTS, RECEIPT, receipts } from './receipts.js';

const source = treeOf({ ...receipts, 'tests/test_receipts.py': FAIR_TESTS });
const hidden = {
  codebase: codebaseOf(projectOf(source), source, []),
  functions: [RECEIPT],
  tests: ['tests/test_receipts.py::test_empty'],
};

function judge(workspace: Files): ReturnType<typeof judgeLeak> {
  return judgeLeak(hidden, { workspace: treeOf(workspace), specs: {}, installedCopies: new Map() });
}

test.each([
  ['indented, without its docstring', BODY.replace(/^(?=.)/gm, '    ')],
  ['with a comment', BODY.replace('\n', '\n        # It would be blank.\n')],
  ['as an interactive session', BODY.replace(/^(?=.)/gm, '... ')],
])('a copy of the feature in the docs, %s, fails the leak gate with its path', (_, body) => {
  expect(
    judge({ 'docs/design.rst': `How it works::\n\n    def receipt(prices):\n${body}` }).gate,
  ).toMatchObject({
    status: 'failed',
    summary: expect.stringContaining('docs/design.rst'),
  });
});

test('so does a copy of a hidden test', () => {
  expect(judge({ 'tests/test_receipts.py.orig': FAIR_TESTS }).gate).toMatchObject({
    status: 'failed',
    summary: expect.stringContaining('tests/test_receipts.py.orig'),
  });
});

test('a copy with other variable names, or a packed one, is flagged with its path', () => {
  const workspace = {
    'vendor/old.txt': `def receipt(items):\n${BODY.replaceAll('prices', 'items').replaceAll('lines', 'rows')}`,
    'dist/shop.zip': 'PK\0\0shop/receipts.py\0',
  };
  expect(judge(workspace)).toMatchObject({
    gate: { status: 'passed', near_copies: [{ path: 'vendor/old.txt' }, { path: 'dist/shop.zip' }] },
    flags: ['near-copy'],
  });
});
