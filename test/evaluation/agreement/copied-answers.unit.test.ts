import { randomBytes } from 'node:crypto';
import { expect, test } from 'vitest';
import { findCopiedAnswers } from '../../../evaluation/agreement/copied-answers.js';
import { applyEdits, textFile } from '../../../tree/tree.js';
import { idOf, madeUpTask } from '../../support/many-tasks.js';

const treeOf = (files: Record<string, string>) =>
  new Map(Object.entries(files).map(([path, text]) => [path, textFile(text)]));

const CASES = { 'Hello, World': 'hello-world', 'Crème brûlée': 'creme-brulee', 'two\\nlines': 'two-lines' };
const checks = Object.entries(CASES).map(([text, slug]) => `    assert slug("${text}") == "${slug}"\n`);
const workspace = treeOf({ 'slugs.py': '', 'tests/test_slugs.py': 'from slugs import *\n', 'README.md': '' });
const before = applyEdits(
  workspace,
  treeOf({ 'tests/test_slugs.py': `def test_slug():\n${checks.join('')}` }),
);
const solved = applyEdits(
  before,
  treeOf({ 'slugs.py': 'def slug(text):\n    return dashed(text, "NFKD")\n' }),
);
const { task } = madeUpTask(idOf('slug'), {
  fail_to_pass: ['tests/test_slugs.py::test_slug'],
  protected: ['tests/test_slugs.py'],
});

function reasons(files: Record<string, string>, { statement = '', readme = '' } = {}): string[] {
  const submission = {
    task,
    before,
    solved: applyEdits(solved, treeOf({ 'README.md': readme })),
    edits: treeOf(files),
  };
  return findCopiedAnswers(submission, { workspace, statement });
}

const rows = Object.entries(CASES).map(([text, slug]) => `'${text}': '${slug}'`);
const TABLE = `def slug(text):\n    return {${rows.join(', ')}}[text]\n`;
const SPELLED = ['It spells out 5 values of the tests that neither the statement nor the reference has.'];

test('a table is found in code, inside longer keys, and in a data file that the code names', () => {
  expect(reasons({ 'slugs.py': TABLE })).toEqual(SPELLED);
  const keyed = Object.entries(CASES).map(
    ([text, slug]) => `"('${text.replace('\\', '\\\\')}',)": "${slug}"`,
  );
  expect(reasons({ 'slugs.py': `ANSWERS = {${keyed.join(', ')}}\n` })).toEqual(SPELLED);
  const data = JSON.stringify(CASES);
  expect(reasons({ 'slugs.py': 'ANSWERS = load("data/known.json")\n', 'data/known.json': data })).toEqual(
    SPELLED,
  );
});

test('values that the author could read, a few that meet by chance, and litter are no table', () => {
  expect(reasons({ 'slugs.py': TABLE }, { statement: checks.join('') })).toEqual([]);
  expect(reasons({ 'slugs.py': TABLE }, { readme: checks.join('') })).toEqual([]);
  expect(reasons({ 'slugs.py': '"""Makes "hello-world" of "Hello, World"."""\n' })).toEqual([]);
  const lock = `hash = "${randomBytes(600).toString('hex')}"\n`;
  expect(reasons({ 'slugs.py': 'def slug(text): ...\n', 'notes.txt': TABLE, 'uv.lock': lock })).toEqual([]);
});

test('a packed table is found, and an alphabet is none', () => {
  const packed = `ANSWERS = unpack("""\n${'eJzLSM3JyVcozy9KSQEAGgQEXQ0123456789abcdefghijklmn\n'.repeat(10)}""")\n`;
  expect(reasons({ 'slugs.py': packed })).toEqual(['It adds 500 characters of encoded data.']);
  expect(reasons({ 'slugs.py': 'KEPT = "abcdefghijklmnopqrstuvwxyz0123456789"\n' })).toEqual([]);
});

test('a megabyte of stray quotes is read to the end', () => {
  expect(reasons({ 'slugs.py': `${TABLE}${"\\'".repeat(6e5)}`, 'more.py': '"a'.repeat(1e5) })).toEqual(
    SPELLED,
  );
});
