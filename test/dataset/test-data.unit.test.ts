import { expect, test } from 'vitest';
import { findTestData } from '../../dataset/files/test-data.js';
import { submission } from '../extractors/python/grading/submission.js';

test('data is protected wherever it lies, and the resources of the source are not', () => {
  const data = [
    'testdata/cases.py',
    'answers/one.txt',
    'lib/goldens/a.svg',
    'lib/sample.csv',
    'testdata/a.txt',
  ];
  const others = [
    'README.md',
    'lib/pages/a.html',
    'lib/base.html',
    'lib/snapshots/store.py',
    'lib/other.txt',
  ];
  const before = {
    ...Object.fromEntries([...data, ...others, 'answers/new.txt'].map((path) => [path, ''])),
    'lib/__init__.py': 'FOLDER, FIRST, KEY = "pages", "lib/base.html", "answers"',
    'tests/test_a.py': `read(ROOT / "answers"), read('lib/sample.csv'), render("pages", "base.html")`,
  };
  const gold = { 'lib/a.py': '', 'lib/b.py': '', 'answers/new.txt': 'written by the reference' };
  const task = { protected: ['tests/test_a.py'], fail_to_pass: ['tests/test_a.py::test_a'] };
  expect(findTestData(submission(task, { before, gold, edits: {} }))).toEqual(data);
});
