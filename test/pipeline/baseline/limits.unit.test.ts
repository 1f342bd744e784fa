import { expect, test } from 'vitest';
import { firstLimits, withOwnLimits } from '../../../execution/time-limits.js';
import { secondsOfHang } from '../../../extractors/python/pytest/runner.js';
import type { TestResult } from '../../../extractors/seam/test-run.js';
import { limitsAfter } from '../../../extractors/shared/runner/hangs.js';
import { measureTimes } from '../../../pipeline/baseline/times.js';
import { HANG, runOf } from '../../support/test-run.js';

const general = { runSeconds: 600, testSeconds: 200 };
const took = (callSeconds: number, fixtures = 0): TestResult => ({
  outcome: 'passed',
  seconds: callSeconds + fixtures,
  callSeconds,
});

/** `alone` is how the tests do when the slow ones are left out. */
async function ownLimits(whole: Record<string, TestResult>, alone: Record<string, TestResult>) {
  const test_times = await measureTimes(Object.keys(whole), [runOf(whole)], async (only) => {
    expect(only).toEqual(Object.keys(alone));
    return runOf(alone);
  });
  return withOwnLimits(general, { test_times }).own;
}

test('a slow test raises only its own limit', async () => {
  expect(await ownLimits({ slow: took(20), quick: took(0.01) }, { quick: took(0.01) })).toEqual({
    callSeconds: 5,
    fixtureSeconds: 5,
    slow: { slow: 200 },
  });
});

test('a shared fixture is allowed for in every set-up, and a late import in every call', async () => {
  expect(await ownLimits({ first: took(0, 20), next: took(0) }, { next: took(0, 20) })).toMatchObject({
    callSeconds: 5,
    fixtureSeconds: 200,
  });
  expect(await ownLimits({ first: took(20), next: took(0) }, { next: took(20) })).toMatchObject({
    callSeconds: 200,
    fixtureSeconds: 5,
  });
});

test('a slow test has time for what a slower one may have set up', async () => {
  expect((await ownLimits({ first: took(2, 18), next: took(1.5) }, {}))?.slow).toEqual({
    first: 200,
    next: 60,
  });
});

test('without another run, every test has time for three times what the slowest did', async () => {
  const test_times = await measureTimes(['first', 'next'], [runOf({ first: took(4, 20), next: took(0) })]);
  expect(withOwnLimits(general, { test_times }).own).toMatchObject({ callSeconds: 12, fixtureSeconds: 60 });
  expect(await ownLimits({ slow: took(2), quick: took(0) }, {})).toMatchObject({ callSeconds: 6 });
});

test('a quick suite is not run again, and keeps one limit, as does a baseline without times', async () => {
  expect(await ownLimits({ quick: took(0.5) }, {})).toBeUndefined();
  expect(withOwnLimits(general, {})).toEqual(general);
});

test('the first run waits less for each hang, and ends when they have cost ten minutes', () => {
  const run = runOf({});
  const waits: number[] = [];
  for (
    let limits = limitsAfter(run, firstLimits(undefined));
    limits;
    limits = limitsAfter(run, firstLimits(undefined))
  ) {
    const seconds = limits.own?.callSeconds ?? limits.testSeconds;
    run.results.set(`test_${waits.push(seconds)}`, { ...HANG, seconds });
  }
  expect([waits[2], waits[3], waits[10], waits.length]).toEqual([30, 10, 5, 99]);
  expect(limitsAfter(run, firstLimits(100))).toEqual({ runSeconds: 100, testSeconds: 50 });
  expect(secondsOfHang('Timeout (0:01:02.500000)!\nThread 0x1')).toBe(62.5);
});
