import { expect, test } from 'vitest';
import { findBroken, judgePassToPass } from '../../../pipeline/gates/pass-to-pass.js';
import { HANG, runOf } from '../../support/test-run.js';

test('a run that stopped at a hang fails, and blames no test that it did not reach', () => {
  const run = runOf(
    { passes: { outcome: 'passed', seconds: 0 }, hangs: HANG },
    { collected: ['passes', 'hangs', 'unreached'] },
  );
  expect(findBroken([...run.collected, 'gone'], run)).toEqual(['hangs', 'gone']);
  expect(judgePassToPass(run.collected, run)).toMatchObject({ status: 'failed', tests: ['hangs'] });
  expect(judgePassToPass(['passes', 'unreached'], run).status).toBe('failed');
});
