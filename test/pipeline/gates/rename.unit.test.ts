import { expect, test } from 'vitest';
import { judgeRename } from '../../../pipeline/gates/rename.js';
import { FAIL, PASS, runOf, timedOut } from '../../support/test-run.js';

const helpers = ['src/a.toy::roundDown'];
const hidden = ['a::one', 'a::two'];

test('passes without a run where there is nothing to rename', () => {
  expect(judgeRename([], hidden, undefined)).toMatchObject({ status: 'passed', renamed: [] });
});

test('passes where the tests do not mind the new names', () => {
  expect(judgeRename(helpers, hidden, runOf({ 'a::one': PASS, 'a::two': PASS }))).toEqual({
    status: 'passed',
    summary: '2 hidden tests pass with 1 helpers renamed',
    renamed: helpers,
  });
});

test('fails where a test does', () => {
  expect(judgeRename(helpers, hidden, runOf({ 'a::one': PASS, 'a::two': FAIL }))).toMatchObject({
    status: 'failed',
    tests: ['a::two'],
    renamed: helpers,
  });
});

test('a run that timed out is inconclusive', () => {
  expect(judgeRename(helpers, hidden, timedOut()).status).toBe('inconclusive');
});
