import { expect, test } from 'vitest';
import { findEmptyFunctions } from '../../../../extractors/python/grading/empty-functions.js';
import { treeOf } from '../../../support/git-fixtures.js';

const HOOKS = 'def a(): pass\ndef b(): ...\ndef c():\n    """Nothing."""\n';
const fileOf = (...bodies: string[]) =>
  treeOf({ 'shop.py': HOOKS + bodies.map((body, index) => `def f${index}(x):\n    ${body}\n`).join('') });
const REAL = 'return x + 1';
const reasonsFor = (...bodies: string[]) =>
  findEmptyFunctions({ before: fileOf(), solved: fileOf(...Array(4).fill(REAL)), edits: fileOf(...bodies) });

test('a solution whose functions are mostly empty is suspicious', () => {
  expect(reasonsFor('...', '"""Adds."""\n    # Later.\n    pass', 'return None', REAL)).toEqual([
    'It passes the tests with 3 empty functions, where the reference writes 4.',
  ]);
});

test("the project's own empty functions and a few more are not", () => {
  expect(reasonsFor(REAL, REAL, 'pass', 'pass')).toEqual([]);
});
