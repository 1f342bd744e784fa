import { expect, test } from 'vitest';
import { ProgressDisplay } from '../../cli/terminal/progress.js';

test('progress tells a slow suite from a stuck one, and counts each run anew', () => {
  const lines: string[] = [];
  let seconds = 0;
  const display = new ProgressDisplay({ write: (line) => lines.push(line.trim()) }, () => 1000 * seconds);
  const count = (at: number, run: number, done: number) => {
    seconds = at;
    display.report({ type: 'count', repo: 'shop', stage: 'trace', run, done, total: 40 });
  };
  display.report({ type: 'stage', repo: 'shop', stage: 'trace' });
  count(10, 1, 10);
  seconds = 30;
  display.refresh();
  count(35, 2, 0);
  count(45, 2, 20);
  display.report({ type: 'stage', repo: 'shop', stage: 'verify' });
  for (const tests of [100, 200]) {
    seconds += 20;
    display.report({ type: 'count', repo: 'shop', stage: 'verify', done: 1, total: 3, tests });
  }
  expect(lines).toEqual([
    'shop: tracing the tests',
    'shop: tracing the tests 10/40, about 30 s left',
    'shop: tracing the tests 10/40, no test has ended for 20 s',
    'shop: running the tests again (run 2) 20/40, about 10 s left',
    'shop: verifying',
    'shop: verifying 1/3, 100 tests run, about 40 s left',
    'shop: verifying 1/3, 200 tests run, about 20 s left',
  ]);
});
