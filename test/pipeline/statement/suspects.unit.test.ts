import { expect, test } from 'vitest';
import { suspectsOf } from '../../../pipeline/statement/evidence/choices.js';

const tests = (count: number) => Array.from({ length: count }, (_, place) => `tests/a.py::test_${place}`);
const node = { kind: 'function', file: 'a.py', lines: [[1, 2]], members: [] };

test.for([
  { reaching: 40, tried: 40, failed: 3, suspects: 3 },
  { reaching: 40, tried: 36, failed: 1, suspects: 1 },
  { reaching: 40, tried: 8, failed: 1, suspects: 40 },
  { reaching: 100, tried: 8, failed: 8, suspects: 100 },
])(
  'a choice that $failed of $tried tests check, of the $reaching that run it, has $suspects suspects',
  ({ reaching, tried, failed, suspects }) => {
    const evidence = {
      candidate: { removed: new Set([node]) },
      coverage: new Map([['a.py', new Map([[2, new Set(tests(reaching))]])]]),
      testsAt: () => tests(reaching),
    };
    const choice = { tests: tests(failed), tried, lines: ['a.py:2'] };
    expect(suspectsOf(evidence as never, choice as never)).toEqual(tests(suspects));
  },
);
