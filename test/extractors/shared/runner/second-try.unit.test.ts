import { expect, test } from 'vitest';
import type { RunRequest, TestRun } from '../../../../extractors/seam/test-run.js';
import { withSecondTry } from '../../../../extractors/shared/runner/second-try.js';
import { HANG, PASS, runOf, timedOut } from '../../../support/test-run.js';

const limits = { runSeconds: 60, testSeconds: 5, own: { callSeconds: 5, fixtureSeconds: 6, slow: { a: 7 } } };
const [passing, hanging] = [runOf({ a: PASS }), runOf({ a: HANG })];

async function attempt(answers: TestRun[], slowdown: number, more: Partial<RunRequest> = {}) {
  const sandboxes: RunRequest[][] = [];
  const repeatedly = withSecondTry(
    (_, work) => {
      sandboxes.push([]);
      return work(async (request) => {
        sandboxes.at(-1)?.push(request);
        return answers.shift() as TestRun;
      });
    },
    () => slowdown,
  );
  return { result: await repeatedly(new Map(), (run) => run({ limits, ...more })), sandboxes };
}

test('a run that ends in time is made once', async () => {
  expect(await attempt([passing], 1)).toMatchObject({ result: passing, sandboxes: [[{ limits }]] });
});

test.for([hanging, timedOut(), runOf({}, { wasKilled: true })])(
  'a time-out or a kill is tried again in a fresh sandbox, with time for the load',
  async (first) => {
    const { result, sandboxes } = await attempt([first, passing], 3);
    const own = { callSeconds: 15, fixtureSeconds: 18, slow: { a: 21 } };
    expect([result, sandboxes[1]]).toEqual([
      passing,
      [{ limits: { runSeconds: 180, testSeconds: 15, own } }],
    ]);
  },
);

test('a second time-out stands', async () => {
  expect((await attempt([hanging, hanging, passing], 1)).result).toBe(hanging);
});

test('a whole suite that is too long is tried again only on a busy machine', async () => {
  expect((await attempt([timedOut(), passing], 1, { trace: true })).result.status).toBe('timed-out');
  expect((await attempt([timedOut(), passing], 2, { trace: true })).result).toBe(passing);
});
