import { expect, test } from 'vitest';
import { countUnloaded } from '../../../extractors/python/pytest/unloaded.js';
import type { TestResult, TestRun } from '../../../extractors/seam/test-run.js';
import { measureBaseline } from '../../../pipeline/baseline/baseline.js';
import { findNoOwnCode } from '../../../pipeline/baseline/own-code.js';
import { treeOf } from '../../support/git-fixtures.js';
import { HANG, runOf } from '../../support/test-run.js';

const failed: TestResult = { outcome: 'error', seconds: 0, problem: { type: 'KeyError', message: 'URL' } };

test.for<[string, TestRun, string]>([
  [
    'not-started',
    runOf({}, { status: 'crashed', problem: failed.problem }),
    'could not be started: KeyError: URL.',
  ],
  ['no-tests', runOf({}), 'No tests were found.'],
  ['nothing-loads', runOf({}, { uncollected: new Map([['t.py', failed]]) }), 't.py: KeyError: URL.'],
  ['nothing-passes', runOf({ a: { outcome: 'skipped', seconds: 0 }, b: failed }), 'b: KeyError: URL.'],
  [
    'unfinished',
    runOf({ a: HANG }, { status: 'timed-out', collected: ['a', 'b'] }),
    '1 of 2 tests were run, and 1 hung, first a.',
  ],
])('a suite fails as %s, with its cause and its run', async ([kind, run, cause]) => {
  const answer = async () => run;
  const baseline = measureBaseline({ run: answer, repeatedly: (_, work) => work(answer) }, new Map(), {
    runSeconds: 1,
    testSeconds: 1,
  });
  await expect(baseline).rejects.toMatchObject({ kind, run, message: expect.stringContaining(cause) });
});

test("tests that call only their own helpers ran none of the repository's code", () => {
  const codebase = { roleOf: (file: string) => (file === 't.py' ? 'test' : 'source') } as const;
  const calling = (file: string) => {
    const run = runOf({});
    run.calls.byTest.set('t.py::test_a', new Set([{ file, line: 1, name: 'f' }]));
    return findNoOwnCode(run, codebase)?.kind;
  };
  expect([calling('t.py'), calling('shop.py')]).toEqual(['no-own-code', undefined]);
});

test('the test functions of what cannot be loaded are counted, even past a syntax error', () => {
  const source = `def test_a(:
    def test_inner(): ...
    """
def test_quoted(): ...
"""
async def test_b(): ...
def check_c(): ...
class TestD:
    def test_e(self): ...
    def helper(self): ...
`;
  const tree = treeOf({
    'tests/test_x.py': source,
    'tests/y_test.py': source,
    'tests/conftest.py': source,
    'test_z.py': source,
  });
  const counts = ['tests/test_x.py', 'tests/test_x.py::TestD', 'tests'].map((scope) =>
    countUnloaded(scope, tree, {}),
  );
  expect(counts).toEqual([3, 1, 6]);
  expect(countUnloaded('test_z.py', tree, { python_functions: '*_c' })).toBe(1);
});
