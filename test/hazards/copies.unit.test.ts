import { gzipSync } from 'node:zlib';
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

const LINES = BODY.trimEnd().split('\n');
const prefixed = (margin: (index: number) => string): string =>
  LINES.map((line, index) => margin(index) + line).join('\n');
const highlighted = (line: string): string =>
  line.replace(/\w+|\S/g, (token) => `<span class="t">${token === '"' ? '&quot;' : token}</span>`);
const asDiff = (mark: string): string =>
  `--- a/old\n+++ b/new\n@@ -1,5 +1,5 @@\n${LINES.map((line, index) => (index === 2 ? `${mark}${line}\n${mark === '+' ? '-' : '+'}    lines = []` : ` ${line}`)).join('\n')}`;

test.each<[string, string | Buffer]>([
  ['utf-16.txt', Buffer.from(`\uFEFF${BODY}`, 'utf16le')],
  ['utf-16-unmarked.txt', Buffer.from(BODY, 'utf16le')],
  ['utf-16-big-endian.txt', Buffer.from(`\uFEFF${BODY}`, 'utf16le').swap16()],
  ['crlf.txt', `\uFEFF${BODY.replaceAll('\n', ' \r\n')}`],
  ['cr.txt', BODY.replaceAll('\n', '\r')],
  ['old.txt.gz', gzipSync(BODY)],
  ['mail.eml', `Content-Transfer-Encoding: base64\n\n${btoa(BODY).replace(/.{76}/g, '$&\r\n')}\n--end--`],
  ['source.html', `<h1>Code</h1><pre>${LINES.map(highlighted).join('\n')}</pre>`],
  [
    'breaks.html',
    LINES.map((line) => line.replaceAll(' ', '&nbsp;').replaceAll('"', '&#x22;')).join('<br/>'),
  ],
  [
    'coverage.html',
    LINES.map((line, at) => `<p><a href="#t">${at + 8}</a>${highlighted(line)}</p>`).join(''),
  ],
  ['notes.ipynb', JSON.stringify({ cells: [{ source: BODY.split(/(?<=\n)/) }] }, null, 1)],
  ['log.jsonl', `{"n": 1}\n${JSON.stringify({ code: BODY })}\n`],
  ['quoted.md', prefixed(() => '> > ')],
  ['line-block.rst', prefixed(() => '   | ')],
  ['numbered.txt', prefixed((index) => `${index + 8}: `)],
  ['commented.cfg', prefixed(() => '# ')],
  ['added.patch', asDiff('+')],
  ['removed.patch', asDiff('-')],
])('a copy in %s fails the gate with its path', (path, content) => {
  expect(judge({ [path]: content }).gate).toMatchObject({
    status: 'failed',
    copies: [{ name: RECEIPT, path }],
  });
});

test('so does a copy in Latin-1', () => {
  const accented = (text: string): string => text.replace('a receipt', 'un reçu');
  const tree = treeOf({ 'shop/receipts.py': accented(receipts['shop/receipts.py']) });
  const code = { codebase: codebaseOf(projectOf(tree), tree, []), functions: [RECEIPT], tests: [] };
  const workspace = treeOf({ 'old.txt': Buffer.from(accented(BODY), 'latin1') });
  expect(judgeLeak(code, { workspace, specs: {}, installedCopies: new Map() }).gate.summary).toBe(
    `old.txt has a copy of ${RECEIPT}`,
  );
});

test('a part of the feature in markup, or a damaged file, is no copy', () => {
  const workspace = {
    'part.html': `<pre>${LINES.slice(0, 2).map(highlighted).join('\n')}&#999999;&constructor;</pre>`,
    'cut.gz': gzipSync(BODY).subarray(0, 30),
    'broken.json': '{"a": "\\x\\n", "b": "\\u12',
    'odd.txt': Buffer.from([0xff, 0xfe, 0x61, 0, 0x62]),
  };
  expect(judge(workspace)).toMatchObject({ gate: { status: 'passed' }, flags: [] });
});
